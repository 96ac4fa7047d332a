import type { Socket } from 'node:net';
import { awayHost, awayLink, hostNamed } from '../../core/hosts/lookup.ts';
import { hostOf, LOCAL } from '../../core/hosts/names.ts';
import { branchOf, panesOf, unitOf } from '../../core/lookup.ts';
import { failed, Problem, unhandled } from '../../core/problem.ts';
import { writes } from '../../core/roles.ts';
import type { Attempt, Run, Unit } from '../../core/state.ts';
import { readMirror } from '../../git/mirror.ts';
import { type RemoteWorkplace, Unreachable } from '../../hosts/interface.ts';
import { clusterOf } from '../../hosts/nomad/api.ts';
import type { Way } from '../../hosts/visits/visit.ts';
import type { Wish } from '../../protocol/visits.ts';
import type { ActiveRun } from '../active-run.ts';
import { refOf, worktreeRef } from '../context.ts';
import { homeWorkplace, workplaceOf, worktreeShown } from './lookup.ts';
import { mirrorSoon } from './mirror.ts';
import { isRemote } from './site.ts';

/** Serves a person who goes to a pane or a worktree on a host. */
export async function serveVisit(
  active: ActiveRun,
  id: string,
  wish: Wish,
  socket: Socket,
): Promise<unknown> {
  const { store, settings } = active;
  const left = new AbortController();
  socket.on('close', () => left.abort());
  const about = wish.type === 'way' ? wish.visit.errand : wish;
  const marker = 'marker' in about ? about.marker : undefined;
  const paneIn = (run: Run) => panesOf(unitOf(run, id)).find((each) => refOf(active, each).marker === marker);
  const host = hostOf(paneIn(store.run) ?? unitOf(store.run, id));
  const { ssh, nomad } = settings.config().hosts?.[host] ?? {};
  if (host !== LOCAL && !ssh && !nomad)
    throw failed(
      `${id} is on ${host}, which the config no longer has.\nTo go there, put it back under "hosts".`,
    );
  // A supervisor that this very visit has started is still making its links.
  await store.until((run) => awayOf(run, unitOf(run, id), paneIn(run))?.state !== 'connecting');
  const [unit, pane] = [unitOf(store.run, id), paneIn(store.run)];
  const remote = await remoteOf(active, unit, pane);
  const worktree = worktreeRef(unit);

  switch (wish.type) {
    case 'way': {
      if (!marker) await catchUp(active, remote, unit);
      return {
        host,
        argv: await remote.visits.command(worktree, wish.visit),
        path: worktreeShown(active, remote, unit),
        cluster: nomad && clusterOf(settings.latest()),
        destination: typeof ssh === 'string' ? ssh : undefined,
      } satisfies Way;
    }
    case 'stay': {
      const job = hostNamed(store.run, host)?.kind === 'nomad' ? (pane ?? builderOf(unit)) : undefined;
      await remote.visits.stay(wish.id, left.signal).catch((error) => {
        const isOver = job && store.run.live.get(job.key)?.end !== null;
        throw isOver ? failed(`the job of ${job.key} has ended`) : error;
      });
      if (!marker) await catchUp(active, remote, unit);
      return null;
    }
    case 'catch-up':
      await Promise.all([remote.visitor(worktree), marker || catchUp(active, remote, unit)]);
      return null;
    case 'change':
      return remote.visits.change(worktree, wish.request);
    default:
      return unhandled(wish);
  }
}

/** Brings home what was committed there, and there what a person committed here. A builder's files are left alone. */
export async function catchUp(active: ActiveRun, remote: RemoteWorkplace, unit: Unit): Promise<void> {
  await mirrorSoon(active, unit);
  const { here, seen } = await readMirror(active.paths.root, branchOf(unit));
  const now = unitOf(active.store.run, unit.id);
  if (here && here !== seen && !builderOf(now) && now.host === unit.host) {
    const isMoved = await remote.fastForward(worktreeRef(unit), here).catch((error) => {
      if (error instanceof Unreachable || !(error instanceof Problem)) throw error;
    });
    if (isMoved) await mirrorSoon(active, unit);
  }
  await active.heads.check();
}

const builderOf = (unit: Unit): Attempt | undefined => panesOf(unit).find(writes);

const awayOf = (run: Run, unit: Unit, pane = builderOf(unit)) =>
  pane ? awayLink(run, pane) : awayHost(run, unit.host);

async function remoteOf(active: ActiveRun, unit: Unit, pane: Attempt | undefined): Promise<RemoteWorkplace> {
  const away = awayOf(active.store.run, unit, pane);
  if (away) throw new Unreachable(hostOf(pane ?? unit), away.why);
  const found = await (pane ? workplaceOf(active, pane) : homeWorkplace(active, unit));
  if (found && isRemote(found)) return found;
  throw failed(`${unit.id} is no longer there.\nTo see where it is: panefleet status ${unit.id}`);
}
