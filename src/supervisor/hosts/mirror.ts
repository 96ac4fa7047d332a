import { salvageRef } from '../../core/hosts/effects.ts';
import { awayLink, isUp, usesHosts } from '../../core/hosts/lookup.ts';
import { branchOf, panesOf } from '../../core/lookup.ts';
import { Problem } from '../../core/problem.ts';
import { writes } from '../../core/roles.ts';
import { unitsWithWorktrees } from '../../core/rules/retirement.ts';
import { serially } from '../../core/serially.ts';
import type { Run, Unit } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import { mirrorBranch } from '../../git/mirror.ts';
import { logTrouble } from '../../storage/log.ts';
import type { Context } from '../context.ts';
import { homeWorkplace } from './lookup.ts';
import { isRemote } from './site.ts';

const EVERY_MS = 15_000;

/**
 * Brings the unit's branch here to where it stands on its host, or to `reported`, which is fetched already.
 * This is the fence: once the unit has left that worktree, as when its builder is given up, nothing is moved.
 */
export function mirror(context: Context, unit: Unit, reported?: string): Promise<void> {
  const { paths, store } = context;
  const { id, host, leftAt } = unit;
  const branch = branchOf(unit);
  function mayMove(): boolean {
    const now = store.run.units.get(id);
    return now?.worktree === 'present' && now.host === host && now.leftAt === leftAt;
  }
  const keepAs = (sha: string) => salvageRef({ id: `${store.run.id}/${id}.here.${shortSha(sha)}` });

  return serially(`worktree ${host} ${branch} ${leftAt}`, async () => {
    if (!host || !mayMove()) return;
    const tip = reported ?? (await tipOf(context, unit));
    const kept =
      tip && (await withBranch(branch, () => mirrorBranch(paths, { branch, tip }, { keepAs, mayMove })));
    const text = `its branch moved both here and on ${host}, which it follows; what was committed here is saved as ${kept}`;
    if (kept) store.insist({ type: 'noted', unit: id, text });
  });
}

/** Whoever starts from a branch waits for a move of it that has passed the fence. No host is asked meanwhile. */
export const withBranch = <Result>(branch: string, work: () => Promise<Result>): Promise<Result> =>
  serially(`branch ${branch}`, work);

/** For where a later try makes up for one that fails. The closure of a builder is the one that must not. */
export function mirrorSoon(context: Context, unit: Unit, reported?: string): Promise<void> {
  return mirror(context, unit, reported).catch((error) => {
    if (!(error instanceof Problem)) logTrouble(`mirroring the branch of ${unit.id}`, error);
  });
}

/** Returns what to call at each tick. So a host that is lost takes little along, and a person's commit there is seen. */
export function mirrorNowAndThen(context: Context): () => void {
  const dueAt = new Map<string, number>();
  return () => {
    const { run } = context.store;
    if (!usesHosts(run)) return;
    const units = new Map(
      unitsWithWorktrees(run).flatMap((unit) => (isFollowed(run, unit) ? [[unit.id, unit] as const] : [])),
    );
    for (const [id, at] of dueAt) if (!units.has(id) && at < Infinity) dueAt.delete(id);
    for (const [id, unit] of units) {
      const later = () => dueAt.set(id, performance.now() + EVERY_MS);
      const at = dueAt.get(id);
      if (at === undefined) later();
      else if (at <= performance.now()) {
        dueAt.set(id, Infinity);
        void mirrorSoon(context, unit).then(later);
      }
    }
  };
}

function isFollowed(run: Run, unit: Unit): boolean {
  if (!unit.host || unit.mergeCommit || !isUp(run, unit.host)) return false;
  const builder = panesOf(unit).find(writes);
  return !builder || (builder.pane !== null && !builder.end && !awayLink(run, builder));
}

async function tipOf(context: Context, unit: Unit): Promise<string | null> {
  const workplace = await homeWorkplace(context, unit);
  return isRemote(workplace) ? workplace.tip(branchOf(unit)) : null;
}
