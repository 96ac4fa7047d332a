import { join } from 'node:path';
import { loadBundle } from '../files/bundles/load.ts';
import { reportCrashes } from '../files/bundles/stack.ts';
import { EVERYDAY, partWith } from './outline.ts';

reportCrashes();
const named = partWith(process.argv[process.argv[2] === '-C' ? 4 : 2]);
const isEveryday = EVERYDAY.some((part) => part === named?.part);
loadBundle(join(import.meta.dirname, isEveryday ? 'everyday.cjs' : 'commands.cjs'));
