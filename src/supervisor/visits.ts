import { isUp } from '../core/hosts/lookup.ts';
import { unitsWithWorktrees } from '../core/rules/retirement.ts';
import { lastWords } from '../core/text.ts';
import type { DevEnd } from '../workplace/visiting.ts';
import { type Context, worktreeRef } from './context.ts';

/** Takes over the dev servers that outlived the last supervisor. */
export const watchDevServers = (
  { workplace, store }: Pick<Context, 'workplace' | 'store'>,
  changed: () => void,
): Promise<void> =>
  workplace.dev.adopt({
    changed,
    ended(id, end) {
      const text = `its dev server ${howItEnded(end)}: ${lastWords(end.lastLines)}`;
      if (store.run.units.has(id) && end.signal !== 'SIGINT') store.insist({ type: 'noted', unit: id, text });
    },
  });

export const howItEnded = ({ status, signal }: DevEnd): string =>
  signal ? `was ended by ${signal}` : status === null ? 'was closed' : `exited with status ${status}`;

/** Says which of the worktrees that were kept for a person they have left. */
export async function noticeLeaving({ sites, store }: Context): Promise<void> {
  for (const unit of unitsWithWorktrees(store.run).filter(({ kept }) => kept?.visited)) {
    const workplace = isUp(store.run, unit.host) && sites.find(unit.host)?.lasting;
    if (workplace && !(await workplace.visitor(worktreeRef(unit))))
      store.feed({ type: 'visit-ended', unit: unit.id });
  }
}
