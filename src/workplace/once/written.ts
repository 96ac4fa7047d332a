import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { failed } from '../../core/problem.ts';
import { markMoment, touchedSince } from '../../files/touched.ts';
import { matcher } from '../../git/globs.ts';
import { gitDirPointer } from '../../git/layout.ts';
import { git, nulSeparated } from '../../git/run.ts';

const MOST_FILES = 200;

/**
 * Follows what the lines that really run write in a checkout. A later line may read any of it, and its outputs
 * are made where those lines have not run.
 */
export async function followWrites(cwd: string) {
  const gitDir = gitDirPointer(cwd) ?? cwd;
  const touched = new Set<string>();
  let isExact = true;
  await markMoment(gitDir);
  return {
    /** Call it before outputs are handed in, and `resume` afterwards. */
    async collect(): Promise<void> {
      const { exact, paths } = await touchedSince(gitDir, cwd);
      isExact &&= exact;
      for (const path of paths) if (path) touched.add(path);
    },
    resume: () => markMoment(gitDir),
    /** The files that were written or deleted, to count as inputs. Throws where they cannot: `made` are earlier outputs. */
    async files(made: string[], isFirst: boolean): Promise<string[]> {
      if (!isExact && !isFirst) throw failed('this disk does not tell what the lines before it wrote');
      const changed = [...touched].find(matcher(['**/node_modules', ...made]));
      if (changed) throw failed(`a line before it, which runs in every checkout, writes to ${changed}`);
      const files = [...touched].filter(
        (path) => lstatSync(join(cwd, path), { throwIfNoEntry: false })?.isDirectory() === false,
      );
      if (files.length > MOST_FILES) throw failed(`the lines before it write more than ${MOST_FILES} files`);
      return isFirst ? files : [...files, ...nulSeparated(await git(cwd, ['ls-files', '--deleted', '-z']))];
    },
  };
}
