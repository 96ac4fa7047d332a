import { openDashboard } from '../dashboard/main.tsx';
import { OutsideRepository } from '../git/repository.ts';
import { enlistCurrent } from './all-fleets.ts';
import { runToEnd } from './exit.ts';
import { currentFleet } from './fleet.ts';
import { enterFolders, withoutFolders } from './folder.ts';
import { needTerminal } from './terminal.ts';

/** Of the repository that it is typed in; with `--all`, or outside any, of every fleet. */
export const showDashboard = (args: string[]): void => runToEnd(() => findAndOpen(args));

/** For the demo, which brings its own fleet. */
export { openDashboard };

async function findAndOpen(args: string[]): Promise<void> {
  const { folders, words } = withoutFolders(args);
  const all = words.length > 0;
  enterFolders(folders);
  needTerminal('The dashboard', all ? 'status --all' : 'status');
  const fleet = await (all
    ? enlistCurrent()
    : currentFleet().catch((error: unknown) => {
        if (!(error instanceof OutsideRepository)) throw error;
      }));
  await openDashboard(fleet ?? 'all');
}
