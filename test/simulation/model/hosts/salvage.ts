import { salvageRef } from '../../../../src/core/hosts/effects.ts';
import type { Leftover } from '../../../../src/core/hosts/events.ts';
import { witness } from '../../promises/watch.ts';
import { drain, kill } from '../panes.ts';
import { feed, runOf } from '../supervisor.ts';
import { isAlive, type Job, type Work, type World } from '../world.ts';
import { POOL, repositoryOf, siteOf } from './sites.ts';

export function* salvage(world: World, job: Job, leftover: Leftover): Work {
  const { id, host, run, attempt, worktree } = leftover;
  const marker = `${run}/${attempt?.key}`;
  const site = siteOf(world, host, marker);
  const pane = world.panes.get(marker);
  if (pane) {
    // A worker_done that was sent while cut off arrives now.
    if (run === runOf(world).id) drain(world, pane);
    if (pane.final) world.reached.add('late worker_done');
    pane.fenced = true;
    yield;
    kill(world, pane);
    if (isAlive(pane)) {
      feed(world, { type: 'salvage-failed', id, why: '1 would not end' });
      return yield 'blocked';
    }
    world.panes.delete(marker);
  }
  yield;
  const { branches, worktrees } = repositoryOf(world, { site });
  const branch = worktree?.branch ?? '';
  const hasWork = worktrees.get(branch)?.dirty || (site && branches.get(branch) !== site.synced.get(branch));
  witness(world, 'salvaging', { host, marker, branch });
  worktrees.delete(branch);
  if (host === POOL) world.farm.sites.delete(marker);
  yield;
  if (hasWork) world.reached.add('work salvaged');
  if (!job.calledOff) feed(world, { type: 'salvaged', id, ref: hasWork ? salvageRef(leftover) : null });
}
