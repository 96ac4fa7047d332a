import { modeOf } from '../core/delivery/modes.ts';
import { branchPrefix } from '../core/lookup.ts';
import { pinsOf } from '../core/reconcile.ts';
import { shortSha } from '../core/text.ts';
import { branchHeads, ensureBranch, isAncestor } from '../git/branches.ts';
import { watchBranches } from '../git/watch.ts';
import { logTrouble } from '../storage/log.ts';
import type { Context } from './context.ts';

export type Heads = {
  /** Compares BASE and the pinned branches with the journal, and reports what moved. */
  check(): Promise<void>;
  stop(): void;
};

export function watchHeads(context: Context): Heads {
  const { paths, store } = context;
  const homes = new Set([store.run.id, ...[...store.run.units.values()].map(({ home }) => home)]);
  let waiting: Promise<void> | undefined;
  let current = Promise.resolve();

  /** Callers share a look, which always begins after they asked. */
  function check(): Promise<void> {
    waiting ??= current.then(() => {
      waiting = undefined;
      return compare(context).catch((error) => logTrouble('reading the branches', error));
    });
    current = waiting;
    return waiting;
  }

  const watched = [store.run.base, ...[...homes].map((home) => branchPrefix(home).slice(0, -1))];
  const stop = watchBranches(paths, watched, check);
  store.onEntry(({ events }) => events.some(({ type }) => type === 'unit/unparked') && check());
  void check();
  return { check, stop };
}

async function compare({ paths, store }: Context): Promise<void> {
  const { base, baseSha: expected, landing } = store.run;
  // Noted before git is asked, so that an answer which was overtaken on the way is recognised as stale.
  const pins = pinsOf(store.run);
  const heads = await branchHeads(paths.root, [base, ...pins.map(({ branch }) => branch)]);

  async function restore(unit: string | null, branch: string, sha: string): Promise<void> {
    await ensureBranch(paths.root, branch, sha);
    const text = `the branch ${branch} was deleted, and is restored at ${shortSha(sha)}`;
    store.feed({ type: 'incident', breach: { unit, cause: 'branch-deleted', of: sha, text } });
  }

  for (const { unit, branch, pinned } of pins) {
    const head = heads.get(branch);
    if (!head) await restore(unit, branch, pinned);
    else if (head !== pinned) store.feed({ type: 'branch-moved', unit, pinned, head });
  }
  if (!modeOf(store.run).ownsBase || landing) return;
  const head = heads.get(base);
  if (!head) return restore(null, base, expected);
  const lacks: string[] = [];
  if (head !== expected && !(await isAncestor(paths.root, expected, head))) {
    for (const unit of store.run.units.values()) {
      if (unit.mergeCommit && unit.head && !(await isAncestor(paths.root, unit.head.sha, head)))
        lacks.push(unit.id);
    }
  }
  store.feed({ type: 'base-moved', expected, head, lacks });
}
