import { refused } from '../../core/problem.ts';
import { tryGit } from '../../git/run.ts';
import type { FleetPaths } from '../../storage/paths.ts';

const KEEP_IT_HERE = 'Take "hosts" out of the config to work on this machine';

/** Throws for a repository whose commits do not hold all of it: a host would lack the rest, and lose what is added to it. */
export async function requirePortable({ root }: FleetPaths, commits: string[]): Promise<void> {
  const grep = (pattern: string, files: string) =>
    tryGit(root, ['grep', '-hoE', '-e', pattern, ...commits, '--', files]).then(({ stdout }) => stdout);
  const [partial, submodules, filters] = await Promise.all([
    tryGit(root, ['config', '--get-regexp', '^(extensions\\.partialclone|remote\\..*\\.promisor)$']),
    grep('^[[:space:]]*\\[submodule', ':(top).gitmodules'),
    grep('^[^#].*[[:space:]]filter=(lfs|git-crypt)', ':(top,glob)**/.gitattributes'),
  ]);
  if (partial.status === 0)
    throw refused(
      'this repository is a partial clone, so it has not all that a host needs. Use a full or a shallow clone',
    );
  if (submodules)
    throw refused(`this repository has submodules, which do not travel to a host. ${KEEP_IT_HERE}`);
  if (filters) {
    const tool = filters.includes('filter=lfs') ? 'Git LFS' : 'git-crypt';
    throw refused(`this repository has files in ${tool}, which do not travel to a host. ${KEEP_IT_HERE}`);
  }
}
