import { headOf, unitOf } from '../../../src/core/lookup.ts';
import type { Trial } from '../../../src/core/queue/effects.ts';
import type { Clashes } from '../../../src/core/queue/events.ts';
import { unitsAhead } from '../../../src/core/queue/line.ts';
import { passFor } from '../../../src/core/queue/passes.ts';
import { tipOf } from '../../../src/core/queue/state.ts';
import type { MergeMade, MergeTrial } from '../../../src/core/results.ts';
import { witness } from '../promises/watch.ts';
import { feed, runOf } from './supervisor.ts';
import { type Job, misbehaves, type World } from './world.ts';

export const keyOf = (world: World, sha: string, checks = runOf(world).policy.checks): string =>
  `${world.git.treeOf(sha)} ${checks}`;

/** What the checks say of a commit at this moment. */
export function passes(world: World, sha: string): boolean {
  const key = keyOf(world, sha);
  const passed = !world.serviceDown && world.git.isGreen(sha);
  if (passed) witness(world, 'ran', key);
  else if (runOf(world).queue.passes.has(key)) feed(world, { type: 'queue/pass-dropped', key });
  return passed;
}

/** A first look, for which the journal's word will do. */
export function passesOrHasPassed(world: World, sha: string): boolean {
  const key = keyOf(world, sha);
  if (passFor(runOf(world), key)) return Boolean(world.reached.add('pass reused'));
  if (!passes(world, sha)) return false;
  return feed(world, { type: 'queue/tree-passed', pass: { key, sha, tests: 0 } });
}

export function tryClashes(
  world: World,
  { unit: id, sha, onto }: { unit: string; sha: string; onto: string },
): Clashes {
  const { git } = world;
  const run = runOf(world);
  const { owesMerge: owed, state } = unitOf(run, id);
  if (state === 'verifying' && owed && git.contains(onto, owed) && !git.contains(sha, owed))
    return { sha, onto, base: [], units: [] };
  const units = unitsAhead(run, id).filter((other) => git.conflict(headOf(other), sha));
  const files = ['file'];
  return {
    sha,
    onto,
    base: git.conflict(onto, sha) ? files : [],
    units: units.map(({ id }) => ({ unit: id, files })),
  };
}

export function makeBatch(world: World, { entries, onto }: Pick<Trial, 'entries' | 'onto'>) {
  const { git } = world;
  if (world.baseCheckedOut && world.delivery === 'local') return { checkedOut: '/checkout' };
  let tip = onto;
  return entries.map(({ sha }): MergeMade => {
    if (git.contains(tip, sha)) return { kind: 'merged', commit: tip };
    if (git.conflict(tip, sha)) return { kind: 'conflict', files: ['file'] };
    if (misbehaves(world, 0.05)) return { kind: 'inconclusive', why: 'git failed' };
    tip = git.commit([tip, sha]);
    return { kind: 'merged', commit: tip };
  });
}

export function tryMerge(world: World, job: Job, trial: Trial): MergeTrial {
  const tip = tipOf(trial);
  if (job.calledOff || !trial.checks || tip === trial.onto || passesOrHasPassed(world, tip))
    return { kind: 'ready' };
  if (trial.alone && !passes(world, trial.onto)) return { kind: 'base-red', why: 'red' };
  return { kind: 'failed', findings: ['merged with BASE, the check failed'] };
}
