import { runToEnd } from './exit.ts';
import { buildProgram } from './program.ts';

runToEnd(() => buildProgram().parseAsync());
