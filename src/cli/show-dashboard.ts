import { OutsideRepository } from '../git/repository.ts';
import { enlistCurrent } from './all-fleets.ts';
import { loadDashboard } from './dashboard.ts';
import { currentFleet } from './fleet.ts';
import { enterFolders, withoutFolders } from './folder.ts';
import { needTerminal } from './terminal.ts';

/** Of the repository that it is typed in; with `--all`, or outside any, of every fleet. */
export async function showDashboard(args: string[]): Promise<void> {
  const { folders, words } = withoutFolders(args);
  const all = words.length > 0;
  enterFolders(folders);
  needTerminal('The dashboard', all ? 'status --all' : 'status');
  const finding = all
    ? enlistCurrent()
    : currentFleet().catch((error: unknown) => {
        if (!(error instanceof OutsideRepository)) throw error;
      });
  await loadDashboard().openDashboard((await finding) ?? 'all');
}
