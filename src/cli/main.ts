import { join } from 'node:path';
import { loadBundle } from '../files/bundles/load.ts';
import { reportCrashes } from '../files/bundles/stack.ts';
import { withoutFolders } from './folder.ts';
import { EVERYDAY, partWith } from './outline.ts';

reportCrashes();
const named = partWith(withoutFolders(process.argv.slice(2)).words[0]);
const isEveryday = EVERYDAY.some((part) => part === named?.part);
loadBundle(join(import.meta.dirname, isEveryday ? 'everyday.cjs' : 'commands.cjs'));
