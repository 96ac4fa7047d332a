import { join } from 'node:path';
import { loadBundle } from '../files/bundles/load.ts';
import { reportCrashes } from '../files/bundles/stack.ts';
import { loadDashboard } from './dashboard.ts';
import { asksForDashboard, withoutFolders } from './folder.ts';
import { EVERYDAY, partsFor } from './outline.ts';

reportCrashes();
const args = process.argv.slice(2);
if (asksForDashboard(args)) loadDashboard().showDashboard(args);
else {
  const { words } = withoutFolders(args);
  const isEveryday = partsFor(words).every(({ part }) => EVERYDAY.some((each) => each === part));
  loadBundle(join(import.meta.dirname, isEveryday ? 'everyday.cjs' : 'commands.cjs'));
}
