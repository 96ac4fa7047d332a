import { runToEnd } from './exit.ts';
import { EVERYDAY_LOADERS } from './loaders/everyday.ts';
import { runProgram } from './program.ts';

runToEnd(() => runProgram(EVERYDAY_LOADERS, process.argv.slice(2)));
