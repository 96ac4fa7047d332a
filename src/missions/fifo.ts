import { execFile } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { promisify } from 'node:util';

/** Makes a named pipe, which Node cannot do by itself, and returns its reading end. */
export async function openFifo(path: string): Promise<number> {
  // No -m: that sets the mode in a second step, which fails if a rival has just swept the pipe away.
  await promisify(execFile)('mkfifo', [path], {
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
  });
  return openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
}
