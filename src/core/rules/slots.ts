import { perState } from '../per-state.ts';
import type { Cap } from '../records.ts';
import { poolOf } from '../roles.ts';
import type { Attempt, Run } from '../state.ts';
import type { Pool } from '../words.ts';

export const DEFAULT_CAP = { builders: 3, reviewers: 1, total: null } satisfies Cap;

/** A pane holds its slot from before it starts until its closure is verified, whatever its unit is doing. */
export function freeSlots(run: Run, pool: Pool): number {
  if (run.capError !== null) return 0;
  // A pane that no journal knows, and that would not end, may be of any role.
  const strays = run.incidents.filter(({ cause }) => cause === 'stray-pane').length;
  const inPool = capOf(run.cap, pool) - panesIn(run, pool).length;
  return Math.max(0, Math.min(inPool, (run.cap.total ?? Infinity) - run.live.size) - strays);
}

export const capOf = (cap: Cap, pool: Pool): number => cap[pool] ?? cap.total ?? DEFAULT_CAP[pool];

export const panesIn = (run: Run, pool: Pool): readonly Attempt[] => livePanes(run)[pool];

const livePanes = perState(({ live }) => {
  const panes: Record<Pool | 'all', Attempt[]> = { all: [...live.values()], builders: [], reviewers: [] };
  for (const attempt of panes.all) panes[poolOf(attempt.role)].push(attempt);
  return panes;
});

/** `builders 2/3`, or `panes 3/4` where one number caps all panes together. */
export function gauge(run: Run, pool: Pool): string {
  if (run.cap.total !== null && run.cap[pool] === null) return `panes ${run.live.size}/${run.cap.total}`;
  return `${pool} ${panesIn(run, pool).length}/${capOf(run.cap, pool)}`;
}

/** Why no pane of this pool can start, if none can. */
export function whyNoSlot(run: Run, pool: Pool): string | null {
  if (run.capError !== null) return `the ledger's header cannot be read: ${run.capError}`;
  if (freeSlots(run, pool) > 0) return run.crowded;
  const holders = livePanes(run)
    [run.cap.total === null ? pool : 'all'].slice(0, 7)
    .map(({ unit }) => unit);
  const named = holders.length > 6 ? [...holders.slice(0, 5), '…'] : holders;
  return named.length > 0 ? `${gauge(run, pool)} (${named.join(', ')})` : gauge(run, pool);
}

export const isSameCap = (a: Cap, b: Cap): boolean =>
  a.builders === b.builders && a.reviewers === b.reviewers && a.total === b.total;

export const describeCap = (cap: Cap): string =>
  Object.entries(cap)
    .flatMap(([pool, slots]) => (slots === null ? [] : `${pool}=${slots}`))
    .join(' ');

/** The cap with the numbers that a person gave. They replace one number for all panes together. */
export function changedCap(
  cap: Cap,
  { builders, reviewers }: { builders?: number; reviewers?: number },
): Cap {
  if (builders === undefined && reviewers === undefined) return cap;
  const pooled = cap.builders !== null || cap.reviewers !== null;
  return {
    builders: builders ?? capOf(cap, 'builders'),
    reviewers: reviewers ?? cap.reviewers ?? DEFAULT_CAP.reviewers,
    total: pooled ? cap.total : null,
  };
}
