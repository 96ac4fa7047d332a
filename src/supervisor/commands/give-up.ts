import type { CommandOf } from '../../core/commands.ts';
import { salvageRef } from '../../core/hosts/effects.ts';
import type { Store } from '../store.ts';
import { type Asker, done, type Said } from './asker.ts';
import { stateReply } from './outcomes.ts';

export function giveUp(store: Store, command: CommandOf<'give-up'>, { put }: Asker): Said {
  const earlier = new Set(store.run.hosts.leftovers.keys());
  put(command);
  const left = [...store.run.hosts.leftovers.values()].filter(({ id }) => !earlier.has(id));
  const about = [...new Set(left.map(({ unit }) => unit))];
  const lines = left.map(({ id, host, unit, attempt, worktree }) => {
    const later = worktree ? ` Any work that turns up there is saved as ${salvageRef({ id })}.` : '';
    return `${attempt?.key ?? `The worktree of ${unit}`} on ${host} is given up.${later}`;
  });
  const states = about.map((unit) => stateReply(store, unit).message);
  return { ...done([...lines, ...states].join('\n') || 'It is given up.'), about };
}
