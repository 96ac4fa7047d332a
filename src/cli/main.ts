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
  const parts = partsFor(words).map(({ part }) => part);
  const isEveryday = parts.every((part) => EVERYDAY.some((each) => each === part));
  const bundle = join(import.meta.dirname, isEveryday ? 'everyday.cjs' : 'commands.cjs');
  loadBundle(bundle, parts.length === 1 ? parts[0] : undefined);
}
