import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Other programs' files may be missing or unreadable, and then count as empty. */
export function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

/** The paths in a folder, in order of name; none if it is not there. */
export function pathsIn(folder: string | null): string[] {
  try {
    return folder === null ? [] : readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}
