import { messageOf, Problem } from '../core/problem.ts';
import { stackOf } from '../files/bundles/stack.ts';
import { warn } from './output.ts';

/** Runs the command, and turns however it ends into a plain message and an exit status. */
export function runToEnd(command: () => Promise<unknown>): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has had enough.
    if (error.code === 'EPIPE') process.exit();
    warn(`The output could not be written: ${error.message}`);
    process.exit(1);
  });
  process.stderr.on('error', () => {});
  command().catch((error: unknown) => {
    const isBug = [TypeError, RangeError, ReferenceError].some((kind) => error instanceof kind);
    warn(isBug ? stackOf(error) : messageOf(error));
    process.exitCode = error instanceof Problem ? error.status : 1;
  });
}
