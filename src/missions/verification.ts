import { shortSha } from '../core/text.ts';

import type { State, Verification } from './state.ts';

/** Why the latest verification does not show this HEAD done, or `null` if it does. */
export function shortfall(state: State, head: string): string | null {
  const latest = state.verifications.at(-1);
  if (!latest) return 'The mission has not been verified.';
  if (latest.running || latest.interrupted) return 'The latest verification has not run to its end.';
  if (!latest.ok) return 'The latest verification failed.';
  if (latest.sha !== head)
    return `The latest verification was of ${shortSha(latest.sha ?? 'unknown')}, and HEAD is ${shortSha(head)}.`;
  if (latest.clean === undefined) return 'The latest verification does not record that its tree was clean.';
  if (!latest.clean)
    return 'The latest verification was made on a dirty tree, so it may owe its result to changes that HEAD lacks.';
  return null;
}

/** For example `green at 4f1c9ab, on a dirty tree`. */
export function describeVerification({ ok, sha, clean, running, interrupted }: Verification): string {
  const colour = ok ? 'green' : 'red';
  const how = running ? 'unfinished' : interrupted ? 'interrupted' : colour;
  return `${how}${sha ? ` at ${shortSha(sha)}` : ''}${clean === false ? ', on a dirty tree' : ''}`;
}
