import { modeOf } from '../core/delivery/modes.ts';
import { panesOf } from '../core/lookup.ts';
import { pinsOf } from '../core/reconcile.ts';
import { writes } from '../core/roles.ts';
import { restingTips } from '../core/rules/by-hand.ts';
import type { Unit } from '../core/state.ts';
import { shortSha } from '../core/text.ts';
import { ensureBranch, HEADS, isAncestor } from '../git/branches.ts';
import { readRefs } from '../git/moves.ts';
import { watchRefs } from '../git/watch.ts';
import { logTrouble } from '../storage/log.ts';
import type { Context } from './context.ts';
import { worktreeRef } from './context.ts';
import { wasBuiltElsewhere } from './hosts/worktrees.ts';
import { followOtherRefs } from './other-refs.ts';

export type Heads = {
  /** Compares BASE and the pinned branches with the journal, and reports what moved. */
  check(): Promise<void>;
  stop(): void;
};

export function watchHeads(context: Context): Heads {
  const { paths, store } = context;
  const others = followOtherRefs(context);
  let waiting: Promise<void> | undefined;
  let current = Promise.resolve();

  /** Callers share a look, which always begins after they asked. */
  function check(): Promise<void> {
    waiting ??= current.then(() => {
      waiting = undefined;
      return compare(context, others).catch((error) => logTrouble('reading the branches', error));
    });
    current = waiting;
    return waiting;
  }

  const stop = watchRefs(paths, check);
  store.onEntry(({ events }) => events.some(({ type }) => type === 'unit/unparked') && check());
  void check();
  return { check, stop };
}

/** Whether a unit's branch came to `head` by what a person did in its worktree, or here to the branch of one on a host. */
export async function movedByHand({ store, workplace }: Context, unit: Unit, head: string): Promise<boolean> {
  const from = unit.tip;
  const isAlone = store.run.units.has(unit.id) && !panesOf(unit).some(writes);
  return (
    from !== null &&
    isAlone &&
    (wasBuiltElsewhere(unit) || workplace.wasMovedIn(worktreeRef(unit), from, head))
  );
}

async function compare(context: Context, others: ReturnType<typeof followOtherRefs>): Promise<void> {
  const { paths, store } = context;
  const { base, baseSha: expected, landing } = store.run;
  // Noted before git is asked, so that an answer which was overtaken on the way is recognised as stale.
  const pins = pinsOf(store.run);
  const tips = restingTips(store.run);
  const refs = await readRefs(paths.root);
  others(refs);

  async function restore(unit: string | null, branch: string, sha: string): Promise<void> {
    await ensureBranch(paths.root, branch, sha);
    const text = `the branch ${branch} was deleted, and is restored at ${shortSha(sha)}`;
    store.feed({ type: 'incident', breach: { unit, cause: 'branch-deleted', of: sha, text } });
  }

  for (const each of [...pins, ...tips]) {
    const { unit: id, branch, pinned } = each;
    const [head, unit] = [refs.get(HEADS + branch), store.run.units.get(id)];
    if (!head && pins.includes(each)) await restore(id, branch, pinned);
    if (head && unit && head !== pinned)
      store.feed({
        type: 'branch-moved',
        unit: id,
        pinned,
        head,
        byHand: await movedByHand(context, unit, head),
      });
  }
  if (!modeOf(store.run).ownsBase || landing) return;
  const head = refs.get(HEADS + base);
  if (!head) return restore(null, base, expected);
  const lacks: string[] = [];
  if (head !== expected && !(await isAncestor(paths.root, expected, head))) {
    for (const unit of store.run.units.values()) {
      const has = (sha: string) => isAncestor(paths.root, sha, head);
      // A unit that was squashed or rebased is in BASE by its copy alone.
      if (unit.mergeCommit && unit.head && !(await has(unit.head.sha)) && !(await has(unit.mergeCommit)))
        lacks.push(unit.id);
    }
  }
  store.feed({ type: 'base-moved', expected, head, lacks });
}
