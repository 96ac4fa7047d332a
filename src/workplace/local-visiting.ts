import { liveHolds } from '../panes/holds.ts';
import { worktreeOf } from '../storage/places.ts';
import { devServers } from './dev.ts';
import type { Machine } from './places.ts';
import type { Visiting } from './visiting.ts';

export function localVisiting(machine: Machine): Visiting {
  const { paths } = machine;
  const dev = devServers(machine);
  return {
    dev,
    async visitor(worktree) {
      const holds = await liveHolds(paths.state);
      const hold = holds.find(({ checkout }) => checkout === worktreeOf(paths, worktree));
      if (hold) return `your ${hold.what} is open in it`;
      return dev.of(worktree) ? 'your dev server runs in it' : null;
    },
  };
}
