import { join } from 'node:path';
import { loadBundle } from '../files/bundles/load.ts';
import { reportCrashes } from '../files/bundles/stack.ts';
import { asksForDashboard, withoutFolders } from './folder.ts';
import { EVERYDAY, partWith } from './outline.ts';

reportCrashes();
const args = process.argv.slice(2);
const named = partWith(withoutFolders(args).words[0]);
const isEveryday = asksForDashboard(args) || EVERYDAY.some((part) => part === named?.part);
loadBundle(join(import.meta.dirname, isEveryday ? 'everyday.cjs' : 'commands.cjs'));
