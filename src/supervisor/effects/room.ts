import { setTimeout as sleep } from 'node:timers/promises';
import { wakingTime } from '../../core/lookup.ts';
import { messageOf } from '../../core/problem.ts';
import { Unreachable } from '../../hosts/interface.ts';
import { NoRoom } from '../../workplace/room.ts';
import type { Job } from '../context.ts';

const LOOK_AGAIN_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;

/**
 * A failure on a full disk would go on to park the whole backlog. So the step waits for room, as long as a
 * question would for its answer. Nothing tells how much it needs: while there is some, it is tried ever less often.
 */
export async function givenRoom<Result>(job: Job, step: () => Promise<Result>): Promise<Result> {
  const { store, signal } = job;
  const workplace = job.sites.find(job.host)?.lasting ?? job.workplace;
  const now = () => wakingTime(store.run, Date.now());
  let began: number | undefined;
  for (let pause = LOOK_AGAIN_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return await step();
    } catch (error) {
      if (error instanceof Unreachable) throw error;
      const folder = error instanceof NoRoom ? error.folder : await workplace.fullDisk(messageOf(error));
      if (!folder || signal.aborted) throw error;
      const text = `the disk of ${folder} is full. What failed for that is tried again when there is room`;
      if (began === undefined)
        store.insist({ type: 'incident', breach: { unit: null, cause: 'disk-full', of: folder, text } });
      began ??= now();
      for (let wait = pause; wait > 0; wait = (await workplace.fullDisk()) ? LOOK_AGAIN_MS : 0) {
        if (now() - began > (store.run.policy.limits.questionMinutes ?? Infinity) * 60_000) throw error;
        await sleep(wait, undefined, { signal });
      }
    }
  }
}
