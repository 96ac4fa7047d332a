import { awayHost, awayLink } from '../../core/hosts/lookup.ts';
import { hostOf } from '../../core/hosts/names.ts';
import { panesOf } from '../../core/lookup.ts';
import { writes } from '../../core/roles.ts';
import type { Attempt, Run, Unit } from '../../core/state.ts';
import { Unreachable } from '../../hosts/interface.ts';
import { worktreeOf } from '../../storage/places.ts';
import type { Workplace } from '../../workplace/interface.ts';
import { type Context, worktreeRef } from '../context.ts';
import { isRemote, jobOf } from './site.ts';

/** Where an attempt's pane is. `null` while its pool has no job running for it. */
export const workplaceOf = ({ sites, store }: Context, { host, key }: Attempt): Promise<Workplace | null> =>
  sites.of(host).find(jobOf(store.run.id, key));

/** Where a unit's worktree is. In a pool it has one only while it has a builder. Throws if that cannot be reached. */
export async function homeWorkplace(context: Context, unit: Unit): Promise<Workplace> {
  const builder = panesOf(unit).find(writes);
  const away = builder ? awayLink(context.store.run, builder) : awayHost(context.store.run, unit.host);
  if (away) throw new Unreachable(hostOf(unit), away.why);
  const found = builder ? await workplaceOf(context, builder) : context.sites.of(unit.host).lasting;
  if (!found) throw new Unreachable(hostOf(unit), `no job has the worktree of ${unit.id}`);
  return found;
}

/** Where a unit's worktree is, on whichever machine has it. Only a host that answers can say where it keeps them. */
export function worktreeShown({ paths }: Context, workplace: Workplace | undefined, unit: Unit): string {
  if (!unit.host) return worktreeOf(paths, worktreeRef(unit));
  const link = workplace && isRemote(workplace) ? workplace.link() : undefined;
  return `${link?.is === 'up' ? link.checkouts : '…'}/${unit.home}/${unit.id}`;
}

/** Its link was tried and failed, so nobody should wait for its pane. One that is still being tried may yet answer. */
export const isCutOff = (run: Run, attempt: Attempt): boolean => awayLink(run, attempt)?.state === 'down';

/** The first try of its link has still to end, as just after a restart. */
export const isBeingReached = (run: Run, attempt: Attempt): boolean =>
  awayLink(run, attempt)?.state === 'connecting';

/** It is cut off, or its job waits for a node, which may take any time. */
export const isOutOfHand = (run: Run, attempt: Attempt): boolean =>
  isCutOff(run, attempt) || (attempt.link?.state === 'pending' && !attempt.end);

export const isHostCutOff = (run: Run, host: string | undefined): boolean =>
  awayHost(run, host)?.state === 'down';

/** Whether the first try to reach some host has still to end. */
export const isConnecting = ({ hosts }: Run): boolean =>
  [...hosts.links.values()].some(({ state }) => state === 'connecting');

/** For `catch`: a link that broke says nothing of the work, so the effect stays due and nothing is reported. */
export const unlessCutOff =
  <Result>(handle: (error: unknown) => Result) =>
  (error: unknown): Result => {
    if (error instanceof Unreachable) throw error;
    return handle(error);
  };
