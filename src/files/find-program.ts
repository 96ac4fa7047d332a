import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** Where a shell with this PATH, in the folder `cwd`, would find the program. */
export function findProgram(program: string, path: string | undefined, cwd = '.'): string | null {
  const folders = program.includes('/') ? [''] : (path?.split(delimiter) ?? []);
  return folders.map((folder) => resolve(cwd, folder, program)).find(isExecutable) ?? null;
}

function isExecutable(file: string): boolean {
  try {
    // Most are missing, and an exception for each would cost more than the look.
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
