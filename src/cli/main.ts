import { join } from 'node:path';
import { runToEnd } from './exit.ts';
import { printStatusJson } from './status-json.ts';

const [name, option, ...more] = process.argv.slice(2);

// Scripts and status bars ask this again and again. Parsing the other commands, which full.ts bundles,
// would take longer than answering it.
if (name === 'status' && option === '--json' && more.length === 0) runToEnd(printStatusJson);
else require(join(import.meta.dirname, 'commands.cjs'));
