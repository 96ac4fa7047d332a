import type { Run } from '../state.ts';
import type { Leftover } from './events.ts';
import { isUp } from './lookup.ts';
import { on } from './names.ts';

/** Closes the leftover's pane, saves its work under `salvageRef`, and removes its checkout. It moves no branch. */
export type HostEffect = { type: 'salvage'; leftover: Leftover; host?: string };

export const hostEffects = (run: Run): (HostEffect & { lane: string })[] =>
  [...run.hosts.leftovers.values()]
    .filter(({ host }) => isUp(run, host))
    .map(({ stuck, ...leftover }) => ({
      type: 'salvage',
      leftover,
      ...on(leftover.host),
      lane: `salvage ${leftover.id}`,
    }));

export const salvageRef = ({ id }: Pick<Leftover, 'id'>): string => `refs/panefleet/salvage/${id}`;
