import { git, nulSeparated } from './run.ts';

/** What a checkout has beyond its commit, though the clean-tree rule may not count it. Folders come whole. */
export async function beyondCommit(checkout: string): Promise<{ extra: string[]; unwatched: string[] }> {
  const [status, index] = await Promise.all([
    git(checkout, [
      'status',
      '--porcelain',
      '-z',
      '--no-renames',
      '--ignored=matching',
      '--untracked-files=normal',
    ]),
    git(checkout, ['ls-files', '-v', '-z']),
  ]);
  const tagged = (listing: string, tag: RegExp): string[] =>
    nulSeparated(listing).flatMap((entry) =>
      tag.test(entry) ? entry.replace(tag, '').replace(/\/$/, '') : [],
    );
  // A file that is marked assume-unchanged or skip-worktree may hold anything, or be missing.
  return { extra: tagged(status, /^(!!|\?\?) /), unwatched: tagged(index, /^[a-zS] /) };
}
