import { branchOf, unitOf } from '../../../src/core/lookup.ts';
import type { Landing } from '../../../src/core/queue/events.ts';
import { landingTip } from '../../../src/core/queue/state.ts';
import { pinsOf } from '../../../src/core/reconcile.ts';
import type { Landed } from '../../../src/core/results.ts';
import { restingTips } from '../../../src/core/rules/by-hand.ts';
import { witness } from '../promises/watch.ts';
import { isByHand } from './by-day.ts';
import { feed, runOf } from './supervisor.ts';
import { misbehaves, type Work, type World } from './world.ts';

export function* land(world: World, landing: Landing): Work {
  const result = compareAndSwap(world, landing);
  yield;
  feed(world, { type: 'landed', result });
  if (result.kind !== 'landed') yield* compareHeads(world);
}

function compareAndSwap(world: World, landing: Landing): Landed {
  const { branches, contains } = world.git;
  const commit = landingTip(landing);
  const head = branches.get(world.base) ?? null;
  if (head !== landing.onto)
    return head && contains(head, commit) ? { kind: 'landed' } : { kind: 'base-moved', head };
  for (const { unit, sha } of landing.merges) {
    const source = unit && branchOf(unitOf(runOf(world), unit));
    if (!source || branches.get(source) === sha) continue;
    if (!branches.has(source)) branches.set(source, sha);
    const moved = branches.get(source) as string;
    return {
      kind: 'moved',
      unit,
      pinned: sha,
      head: moved,
      byHand: isByHand(world, unitOf(runOf(world), unit), moved),
    };
  }
  if (world.baseCheckedOut) return { kind: 'checked-out', path: '/checkout' };
  if (misbehaves(world, 0.1)) return { kind: 'inconclusive', why: 'a hook refused' };
  witness(world, 'advancing', landing);
  let { onto } = landing;
  for (const merge of landing.merges) {
    if (merge.commit !== onto) witness(world, 'landing', { ...merge, onto });
    onto = merge.commit;
  }
  branches.set(world.base, commit);
  return { kind: 'landed' };
}

/** The answers are stale by the time they are fed, as git's are. */
export function* compareHeads(world: World): Work {
  const { branches, contains } = world.git;
  const run = runOf(world);
  const { baseSha: expected, landing } = run;
  const pins = pinsOf(run);
  const tips = restingTips(run);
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
  for (const each of [...pins, ...tips]) {
    const { unit, branch, pinned } = each;
    const [head, known] = [heads.get(branch), run.units.get(unit)];
    if (!head && pins.includes(each)) restore(unit, branch, pinned);
    if (head && known && head !== pinned)
      feed(world, { type: 'branch-moved', unit, pinned, head, byHand: isByHand(world, known, head) });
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
