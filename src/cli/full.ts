import { runToEnd } from './exit.ts';
import { ALL_LOADERS } from './loaders/all.ts';
import { runProgram } from './program.ts';

runToEnd(() => runProgram(ALL_LOADERS, process.argv.slice(2)));
