import type { Run } from '../state.ts';
import type { Pass } from './events.ts';

/** The pass that stands in for a run of the checks. While BASE is red, something has changed that no key knows of. */
export const passFor = ({ queue, baseRed }: Run, key: string): Pass | undefined =>
  baseRed ? undefined : queue.passes.get(key);

export const baseIsSound = ({ policy, basePassed }: Run): boolean =>
  policy.checks === null || basePassed === policy.checks;
