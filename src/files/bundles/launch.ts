import { loadBundle } from './load.ts';
import { reportCrashes } from './stack.ts';

// `node launch.cjs /path/of/BUNDLE ARGUMENTS` is `node /path/of/BUNDLE ARGUMENTS`, with a code cache and readable crashes.
process.argv.splice(1, 1);
reportCrashes();
loadBundle(process.argv[1] ?? '');
