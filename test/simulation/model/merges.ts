import { branchOf, unitOf } from '../../../src/core/lookup.ts';
import { pinsOf } from '../../../src/core/reconcile.ts';
import type { Landing } from '../../../src/core/records.ts';
import type { Landed, MergeTrial } from '../../../src/core/results.ts';
import { witness } from '../promises/watch.ts';
import { feed, runOf } from './supervisor.ts';
import { misbehaves, type Work, type World } from './world.ts';

/** What the checks say of a commit at this moment. */
export const passes = (world: World, sha: string): boolean => !world.serviceDown && world.git.isGreen(sha);

export function tryMerge(world: World, { sha, onto }: { sha: string; onto: string }): MergeTrial {
  const { git } = world;
  if (world.baseCheckedOut && world.delivery === 'local') return { kind: 'checked-out', path: '/checkout' };
  if (git.contains(onto, sha)) return { kind: 'ready', commit: onto };
  if (git.conflict(onto, sha)) return { kind: 'failed', findings: ['it conflicts with BASE'], lacks: onto };
  const commit = git.commit([onto, sha]);
  if (!runOf(world).policy.checks || passes(world, commit)) return { kind: 'ready', commit };
  if (!passes(world, onto)) return { kind: 'base-red', why: 'red' };
  return { kind: 'failed', findings: ['merged with BASE, the check failed'] };
}

export function* land(world: World, landing: Landing): Work {
  const result = compareAndSwap(world, landing);
  yield;
  feed(world, { type: 'landed', result });
  if (result.kind !== 'landed') yield* compareHeads(world);
}

function compareAndSwap(world: World, landing: Landing): Landed {
  const { unit, sha, onto, commit } = landing;
  const { branches, contains } = world.git;
  const head = branches.get(world.base) ?? null;
  if (head !== onto)
    return head && contains(head, commit) ? { kind: 'landed' } : { kind: 'base-moved', head };
  const source = unit && branchOf(unitOf(runOf(world), unit));
  if (source && branches.get(source) !== sha) {
    if (!branches.has(source)) branches.set(source, sha);
    return { kind: 'moved', head: branches.get(source) as string };
  }
  if (world.baseCheckedOut) return { kind: 'checked-out', path: '/checkout' };
  if (misbehaves(world, 0.1)) return { kind: 'inconclusive', why: 'a hook refused' };
  witness(world, 'landing', landing);
  branches.set(world.base, commit);
  return { kind: 'landed' };
}

/** The answers are stale by the time they are fed, as git's are. */
export function* compareHeads(world: World): Work {
  const { branches, contains } = world.git;
  const run = runOf(world);
  const { baseSha: expected, landing } = run;
  const pins = pinsOf(run);
  yield;
  const heads = new Map(branches);
  yield;
  const restore = (unit: string | null, branch: string, sha: string) => {
    if (!branches.has(branch)) branches.set(branch, sha);
    feed(world, {
      type: 'incident',
      breach: { unit, cause: 'branch-deleted', of: sha, text: `${branch} is restored` },
    });
  };
  for (const { unit, branch, pinned } of pins) {
    const head = heads.get(branch);
    if (!head) restore(unit, branch, pinned);
    else if (head !== pinned) feed(world, { type: 'branch-moved', unit, pinned, head });
  }
  if (run.delivery !== 'local' || landing) return;
  const head = heads.get(world.base);
  if (!head) return restore(null, world.base, expected);
  const lacks = [...run.units.values()]
    .filter(
      (unit) => !contains(head, expected) && unit.mergeCommit && unit.head && !contains(head, unit.head.sha),
    )
    .map(({ id }) => id);
  feed(world, { type: 'base-moved', expected, head, lacks });
}

export function checkHeads(world: World): void {
  for (const _ of compareHeads(world));
}
