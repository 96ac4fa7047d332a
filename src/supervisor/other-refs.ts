import { dirname } from 'node:path';
import { isOtherRef, judgeMove, runsAgentCode } from '../core/rules/other-refs.ts';
import { describeMove } from '../git/moves.ts';
import { logTrouble } from '../storage/log.ts';
import type { Context } from './context.ts';

/** A move is heard of a moment after it, when whoever made it may have ended. */
const LATELY_MS = 2000;

/** Returns what takes each new reading of the refs, and reports those of the user's that an agent may have moved. */
export function followOtherRefs({ paths, store }: Context): (refs: Map<string, string>) => void {
  let known = new Map<string, string>();
  let wasRunning = runsAgentCode(store.run);
  let endedAt = -Infinity;
  store.onEntry(() => {
    if (wasRunning) endedAt = performance.now();
    wasRunning = runsAgentCode(store.run);
  });

  async function report(before: Map<string, string>, refs: Map<string, string>): Promise<void> {
    const fleet = dirname(paths.checkouts(store.run.id));
    for (const [ref, from] of before) {
      const to = refs.get(ref) ?? null;
      if (to === from || !isOtherRef(store.run, ref)) continue;
      const input = judgeMove(await describeMove(paths, { ref, from, to, fleet, base: store.run.baseSha }));
      if (input) store.feed(input);
    }
  }

  return (refs) => {
    if (wasRunning || performance.now() - endedAt < LATELY_MS)
      report(known, refs).catch((error) => logTrouble("reading the user's refs", error));
    known = refs;
  };
}
