import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathsIn, textOf } from '../../files/if-there.ts';
import { PRIVATE, replaceFile } from '../../files/replace.ts';
import type { Comment } from './state.ts';

/** A unit's comments until they are sent. Each has a file, so that two dashboards never write over each other's. */
export function commentStore(runFolder: string, unit: string) {
  const folder = join(runFolder, 'comments', unit);
  const fileOf = ({ id }: Comment): string => join(folder, `${id}.json`);
  return {
    /** In the order in which they were begun. */
    read: (): Comment[] =>
      pathsIn(folder)
        .filter((file) => file.endsWith('.json'))
        .sort()
        .flatMap((file) => parse(textOf(file))),
    write: (comment: Comment): void => replaceFile(fileOf(comment), JSON.stringify(comment), PRIVATE),
    remove: (comment: Comment): void => rmSync(fileOf(comment), { force: true }),
  };
}

export const newCommentId = (): string => `${Date.now()}-${process.pid}-${String(begun++).padStart(4, '0')}`;

let begun = 0;

/** Another dashboard may have just sent it. */
function parse(text: string): Comment[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}
