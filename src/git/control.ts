import { changedFiles } from './diff.ts';
import type { Commit, Evidence } from './evidence.ts';
import { matcher } from './globs.ts';
import type { Repository } from './repository.ts';
import { commitWith } from './trees.ts';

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

  const wanted = { message: 'The tests of a fix, without the fix', keepAs: 'control' };
  return {
    sha: await commitWith(repo, standsOn, tests, wanted),
    testFiles: tests.map(({ path }) => path),
    redFirst: await beginsWithTests(repo.root, commits, isTest),
  };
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
