import { homeAt, requirePlace, worktreesAsked } from '../config/home.ts';
import { commandSchema } from '../core/commands.ts';
import { type CommandMessage, parseOrRefuse } from '../protocol/messages.ts';
import { storeFile } from '../storage/files.ts';
import { type Home, homeFile, homeText } from '../storage/home.ts';
import { type FleetPaths, fleetPaths } from '../storage/paths.ts';
import { requirePermitted } from './commands/actors.ts';
import { planRun, requireAtRest } from './commands/init.ts';
import { refuseWorker } from './commands/intake.ts';
import type { Services } from './context.ts';
import type { CurrentRun } from './current-run.ts';
import type { Settings } from './settings.ts';

type Parts = { services: Services; current: CurrentRun; settingsAt(paths: FleetPaths): Promise<Settings> };

/**
 * A supervisor keeps its paths for life. So where a command calls for another home, this returns what makes that
 * the fleet's once the run is closed, and the next supervisor takes the command.
 */
export async function moveFor(parts: Parts, message: CommandMessage): Promise<(() => Promise<void>) | null> {
  const { services, current } = parts;
  const { paths, settings } = services;
  const command = parseOrRefuse(commandSchema, message.command);
  if (command.type === 'stop') return null;
  const old = (await current.open())?.store;
  refuseWorker(services, old?.run, message);
  if (command.type === 'init') requirePermitted(services, old?.run, message, command);

  const starts = !old || (command.type === 'init' && !old.hasDone(message.id));
  const home = starts ? await homeAt(paths, message.cwd) : homeOf(paths);
  if (!starts) {
    await settings.settled();
    // An untrusted config says nothing yet, and panes cannot be moved.
    const mayMove =
      settings.hasConfig() &&
      settings.untrusted().length === 0 &&
      old.run.live.size === 0 &&
      !old.run.landing;
    if (mayMove) home.worktrees = settings.config().worktrees;
  } else home.worktrees = old ? paths.worktrees : worktreesAsked(home);

  const there = fleetPaths({ root: paths.main, commonDir: paths.commonDir }, home);
  const isAnother = homeText(paths.commonDir, home) !== homeText(paths.commonDir, homeOf(paths));
  const isMoved = there.checkouts('') !== paths.checkouts('');
  if (isMoved || (command.type === 'autopilot' && command.on)) requirePlace(there);
  // Any worktree of a bare repository may be the one that a later command is typed in.
  if (starts && !isAnother) storeHome(paths, home);
  if (!isAnother) return null;

  if (old && starts && command.type === 'init') {
    requireAtRest(old.run);
    const theirs = await parts.settingsAt(there);
    theirs.adopt(message.env, {});
    await planRun({ ...services, paths: there, settings: theirs }, { ...command, cwd: message.cwd }, old.run)
      .then((start) => start(message.id))
      .finally(theirs.close);
  }
  storeHome(paths, home);
  return async () => {
    if (isMoved) await services.workplace.moveCheckouts(there.checkouts(''));
  };
}

const homeOf = ({ root, folder, worktrees }: FleetPaths): Home => ({ root, folder, worktrees });

const storeHome = ({ commonDir }: FleetPaths, home: Home): void =>
  storeFile(homeFile(commonDir), homeText(commonDir, home));
