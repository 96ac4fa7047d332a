import { branchOf, unitOf } from '../../../src/core/lookup.ts';
import { repositoryOf } from '../model/hosts/sites.ts';
import { livePanes, type World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** Promise 7. */
export function workIsKept(world: World): Watch {
  const { git } = world;
  /** Each unit's branch, and which unit, of all that ever had that id, each branch was made for. */
  const homes = new Map<string, string>();
  const owners = new Map<string, number>();
  const generations = new Map<string, number>();
  return {
    added({ unit }) {
      generations.set(unit, (generations.get(unit) ?? 0) + 1);
      homes.delete(unit);
    },
    decided({ events, run }) {
      for (const event of events) {
        if (event.type !== 'reserved' || event.start.role !== 'builder') continue;
        const { unit } = event.start;
        const branch = branchOf(unitOf(run, unit));
        const generation = generations.get(unit) ?? 0;
        if ((homes.get(unit) ?? branch) !== branch)
          throw new Broken(7, `${unit} leaves its work behind on ${homes.get(unit)}`);
        if (git.branches.has(branch) && owners.get(branch) !== generation)
          throw new Broken(7, `${unit} inherits ${branch}`);
        owners.set(branch, generation);
      }
    },
    spawning({ role, unit, branch, key, site }) {
      if (role !== 'builder') return;
      if (!repositoryOf(world, { site }).worktrees.has(branch))
        throw new Broken(7, `${key} starts in a worktree that was removed`);
      homes.set(unit, branch);
    },
    removing(branch) {
      const user = livePanes(world).find((pane) => pane.role === 'builder' && pane.branch === branch);
      if (user || git.worktrees.get(branch)?.dirty)
        throw new Broken(7, `the worktree of ${branch} is removed while in use`);
    },
    landing({ commit }) {
      if (!git.contains(commit, git.branches.get(world.base) as string))
        throw new Broken(7, 'BASE loses commits');
    },
    settled(run) {
      for (const unit of run.units.values()) {
        if (unit.worktree === 'retired' && git.worktrees.has(branchOf(unit)))
          throw new Broken(7, `${unit.id} has WT_CLEAN=t, and its worktree is there`);
      }
    },
  };
}
