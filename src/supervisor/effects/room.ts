import { existsSync, statfsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { wakingTime } from '../../core/lookup.ts';
import type { Context } from '../context.ts';
import { guarded } from '../log.ts';

const LOOK_AGAIN_MS = 1000;
/** A failed step has cleared its checkout away by the time we look, so full is a little more than nothing left. */
const LEAST_BYTES = 256 * 1024 * 1024;
const LEAST_SHARE = 0.02;

/**
 * A failure on a full disk says nothing of the work, and would go on to park the whole backlog. So the
 * step waits for room, as long as a question would for its answer, and is taken again.
 */
export async function givenRoom<Result>(
  context: Context,
  signal: AbortSignal,
  step: () => Promise<Result>,
  hasFailed: (result: Result) => boolean,
): Promise<Result> {
  for (;;) {
    const result = await step();
    if (!hasFailed(result) || !fullFolder(context) || !(await awaitRoom(context, signal))) return result;
  }
}

async function awaitRoom(context: Context, signal: AbortSignal): Promise<boolean> {
  const { store } = context;
  const now = () => wakingTime(store.run, Date.now());
  const began = now();
  let told = false;
  for (let folder = fullFolder(context); folder; folder = fullFolder(context)) {
    if (now() - began > (store.run.policy.limits.questionMinutes ?? Infinity) * 60_000) return false;
    const text = `the disk of ${folder} is full. What failed for that is tried again when there is room`;
    told ||= store.run.incidents.some((incident) => incident.text === text);
    if (!told) guarded('telling of a full disk', () => store.feed({ type: 'incident', unit: null, text }))();
    await sleep(LOOK_AGAIN_MS, undefined, { signal });
  }
  return true;
}

function fullFolder({ paths }: Context): string | undefined {
  return [paths.commonDir, paths.checkouts('')].filter(existsSync).find((folder) => {
    const { bavail, blocks, bsize } = statfsSync(folder);
    return bavail < Math.min(LEAST_BYTES / bsize, blocks * LEAST_SHARE);
  });
}
