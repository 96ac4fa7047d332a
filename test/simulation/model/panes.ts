import { isUnreachable } from '../../../src/core/hosts/lookup.ts';
import { branchOf, unitOf } from '../../../src/core/lookup.ts';
import { adoption } from '../../../src/core/reconcile.ts';
import type { PaneRef } from '../../../src/core/records.ts';
import type { Attempt } from '../../../src/core/state.ts';
import { witness } from '../promises/watch.ts';
import { awaitNode } from './hosts/links.ts';
import { isInReach, mirror, POOL, repositoryOf, send, siteOf } from './hosts/sites.ts';
import { compareHeads } from './merges.ts';
import { feed, runOf } from './supervisor.ts';
import { isAlive, type Job, markerOf, misbehaves, type Pane, type Work, type World } from './world.ts';

export const paneRef = ({ marker }: Pane): PaneRef => ({ id: '%1', marker, pid: 1, startedAt: '' });

export function* launch(world: World, job: Job, attempt: Attempt): Work {
  const { git } = world;
  const { key, role, agent, sha } = attempt;
  const run = runOf(world);
  const unit = unitOf(run, attempt.unit);
  const branch = branchOf(unit);
  const fail = (why: string, inSetup = false) =>
    void (job.calledOff || feed(world, { type: 'launch-failed', attempt: key, why, inSetup }));

  const marker = markerOf(run, attempt);
  if (attempt.host === POOL && !(yield* awaitNode(world, job, key))) return;
  const site = siteOf(world, attempt.host, marker);
  if (sha === null) {
    const first = unit.worktree === 'none';
    if (!unit.startSha)
      feed(world, { type: 'start-chosen', attempt: key, startSha: run.baseSha, author: null });
    yield;
    const start = unit.head?.sha ?? unit.startSha ?? run.baseSha;
    if (!git.branches.has(branch)) git.branches.set(branch, start);
    if (first && git.branches.get(branch) !== start) return fail('its branch exists already');
    if (site) send(world, site, branch);
    const { worktrees } = repositoryOf(world, { site });
    if (!worktrees.has(branch)) worktrees.set(branch, { dirty: false });
    yield;
    feed(world, { type: 'worktree-made', attempt: key });
  }
  if (misbehaves(world, world.serviceDown ? 2 : 0.2)) return fail('its setup failed', true);
  const brief = { prompt: unit.task.prompt, criteria: unit.task.criteria };
  if (job.calledOff) return;
  yield;

  const state = { listed: true, running: true, strays: 0, fenced: false, exit: null, final: null };
  const doings = { spool: [], stall: null, question: null, usd: 0 };
  const pane: Pane = {
    marker,
    key,
    unit: unit.id,
    role,
    agent,
    branch,
    site,
    sha,
    brief,
    ...state,
    ...doings,
  };
  if (attempt.resumes || world.dice.chance(0.5))
    pane.spool.push({ kind: 'hook', reason: '', conversation: 'c' });
  witness(world, 'spawning', pane);
  world.panes.set(marker, pane);
  yield;
  if (misbehaves(world, 0.05)) return fail('tmux did not answer');
  feed(world, { type: 'launched', attempt: key, pane: paneRef(pane) });
}

export function* close(world: World, attempt: Attempt): Work {
  const marker = markerOf(runOf(world), attempt);
  const pane = world.panes.get(marker);
  if (pane) {
    pane.fenced = true;
    yield;
    kill(world, pane);
    yield;
    drain(world, pane);
  }
  if (attempt.role === 'reviewer') yield* compareHeads(world);
  const survivors = pane && isAlive(pane) ? [1] : [];
  const tip =
    attempt.role === 'builder'
      ? world.git.branches.get(branchOf(unitOf(runOf(world), attempt.unit)))
      : undefined;
  feed(world, { type: 'closure', attempt: attempt.key, survivors, tip });
  if (survivors.length > 0) return yield 'blocked';
  world.panes.delete(marker);
  world.farm.sites.delete(marker);
}

export function kill(world: World, pane: Pane): void {
  if (pane.running) witness(world, 'killing', pane);
  pane.listed = pane.running = false;
  pane.strays = Math.max(0, pane.strays - 1);
}

/** For a new supervisor, and for a link that is back. */
export function adopt(world: World, attempt: Attempt): void {
  const marker = markerOf(runOf(world), attempt);
  const pane = world.panes.get(marker);
  const seen = adoption(attempt, { pane: pane?.listed ? paneRef(pane) : undefined, fenced: !!pane?.fenced });
  if (seen && pane) drain(world, pane);
  if (seen) feed(world, seen);
  else world.panes.delete(marker);
}

export function drain(world: World, pane: Pane): void {
  mirror(world, pane);
  for (const report of pane.spool.splice(0)) feed(world, { type: 'reported', attempt: pane.key, report });
}

/** What the supervisor's watchers notice of a pane that it follows. */
export function observe(world: World, pane: Pane): void {
  const known = runOf(world).live.get(pane.key);
  const attempt = pane.key;
  if (!known?.pane || known.pane.marker !== pane.marker) return;
  if (!isInReach(world, pane) || isUnreachable(runOf(world), known)) return;
  drain(world, pane);
  if (known.end) return;
  if (pane.worked && !known.worked) feed(world, { type: 'worked', attempt });
  if (!pane.listed) feed(world, { type: 'vanished', attempt, withServer: false });
  else if (pane.exit) feed(world, { type: 'exited', attempt, status: 1, ...pane.exit });
  else if (
    pane.stall?.kind !== known.stall?.kind ||
    pane.stall?.detail !== known.stall?.detail ||
    pane.stall?.limit !== known.stall?.limit
  )
    feed(world, { type: 'stalled', attempt, stall: pane.stall });
}

export function observeAll(world: World): void {
  for (const pane of world.panes.values()) observe(world, pane);
}
