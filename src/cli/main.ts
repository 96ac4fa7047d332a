import { join } from 'node:path';
import { loadBundle } from '../files/bundles/load.ts';
import { reportCrashes } from '../files/bundles/stack.ts';
import { runToEnd } from './exit.ts';
import { printStatusJson } from './status-json.ts';

const [name, option, ...more] = process.argv.slice(2);
reportCrashes();

// Scripts and status bars ask this again and again. Parsing the other commands, which full.ts bundles,
// would take longer than answering it.
if (name === 'status' && option === '--json' && more.length === 0) runToEnd(printStatusJson);
else loadBundle(join(import.meta.dirname, 'commands.cjs'));
