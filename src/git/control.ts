import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { changedFiles } from './diff.ts';
import type { Commit, Evidence } from './evidence.ts';
import { commitTree } from './merge.ts';
import type { Repository } from './repository.ts';
import { despitePruning, git } from './run.ts';

export type NegativeControl = {
  /** A commit on no branch: what the work stands on, plus only its changes to tests. */
  sha: string;
  testFiles: string[];
  /** Whether a commit that changes only tests came before any other change. */
  redFirst: boolean;
};

/** The commit on which a fix's checks must fail, or `null` if the unit changes no test. */
export async function negativeControl(
  repo: Repository,
  { head, standsOn, commits }: { head: string } & Pick<Evidence, 'standsOn' | 'commits'>,
  testGlobs: string[],
): Promise<NegativeControl | null> {
  const isTest = matcher(testGlobs);
  const tests = (await changedFiles(repo.root, standsOn, head)).filter(({ path }) => isTest(path));
  if (tests.length === 0) return null;

  const env = { GIT_INDEX_FILE: join(repo.commonDir, `panefleet-index-${randomUUID()}`) };
  const plain = ['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false'];
  const input = tests.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}\0`).join('');
  try {
    await git(repo.root, [...plain, 'read-tree', '--no-recurse-submodules', '--', standsOn], { env });
    await git(repo.root, [...plain, 'update-index', '-z', '--index-info'], { env, input });
    const wanted = { message: 'The tests of a fix, without the fix', keepAs: 'control' };
    const commit = async () =>
      commitTree(repo.root, await git(repo.root, [...plain, 'write-tree'], { env }), [standsOn], wanted);
    return {
      sha: await despitePruning(commit),
      testFiles: tests.map(({ path }) => path),
      redFirst: await beginsWithTests(repo.root, commits, isTest),
    };
  } finally {
    rmSync(env.GIT_INDEX_FILE, { force: true });
  }
}

/** Given one list, picomatch would let `!fixtures/**` match everything else instead of taking away. */
function matcher(globs: string[]): (path: string) => boolean {
  const ignore = globs.filter((glob) => /^!(?!\()/.test(glob));
  const wanted = globs.filter((glob) => !ignore.includes(glob));
  return picomatch(wanted, { dot: true, ignore: ignore.map((glob) => glob.slice(1)) });
}

async function beginsWithTests(
  root: string,
  commits: Commit[],
  isTest: (path: string) => boolean,
): Promise<boolean> {
  for (const { sha } of commits.filter(({ isMerge }) => !isMerge)) {
    const files = await changedFiles(root, `${sha}^`, sha);
    if (files.length > 0) return files.every(({ path }) => isTest(path));
  }
  return false;
}
