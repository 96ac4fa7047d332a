import type { CommandOf } from '../../core/commands.ts';
import { panesOf, unitOf } from '../../core/lookup.ts';
import { badInput, failed, refused } from '../../core/problem.ts';
import { mask } from '../../secrets/known.ts';
import type { ActiveRun } from '../active-run.ts';
import { worktreeRef } from '../context.ts';
import { homeWorkplace } from '../hosts/lookup.ts';
import { isRemote } from '../hosts/site.ts';
import { howItEnded } from '../visits.ts';
import { type Asker, done, type Said } from './asker.ts';

/** Starts a unit's dev server, says where the running one is, or stops it. Nothing else ever starts one. */
export async function dev(active: ActiveRun, command: CommandOf<'dev'>, { env }: Asker): Promise<Said> {
  const { store, settings } = active;
  const id = command.unit;
  const unit = (command.stop && store.run.dropped.get(id)) || unitOf(store.run, id);
  const workplace = await homeWorkplace(active, unit);
  if (command.stop) {
    const [stopped] = await workplace.dev.stop(worktreeRef(unit));
    return done(stopped ? `The dev server of ${id} is stopped.` : `${id} has no dev server running.`);
  }

  if (isRemote(workplace)) await (await import('../hosts/visits.ts')).catchUp(active, workplace, unit);
  const line = settings.config().dev ?? (await workplace.dev.usualLine(worktreeRef(unit)));
  if (unit.worktree !== 'present') throw failed(`${id} has no checkout to run in: it is ${unit.state}.`);
  if (panesOf(unit).some(({ sha, pane }) => sha === null && !pane))
    throw refused(`The checkout of ${id} is still being prepared.\nTry again in a moment.`);
  if (!line)
    throw badInput(
      'No command that runs this project was found.\nName yours in panefleet.json, as in "dev": "make serve".',
    );

  const server = await workplace.dev.start(worktreeRef(unit), line, env);
  if ('transcript' in server) {
    const said =
      server.lastLines.length > 0 ? [...server.lastLines, `All that it printed: ${server.transcript}`] : [];
    const message = mask([`The dev command of ${id} ${howItEnded(server)}.`, ...said].join('\n'));
    return { status: server.status === 0 ? 0 : 1, message };
  }
  const where = server.address ? `${id} runs at ${server.address}` : `${id} runs, and has no address yet.`;
  return done(`${where}\nTo see it: panefleet dev ${id} --attach · to end it: panefleet dev ${id} --stop`);
}
