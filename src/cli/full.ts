import { runToEnd } from './exit.ts';
import { runProgram } from './program.ts';

runToEnd(() => runProgram(process.argv.slice(2)));
