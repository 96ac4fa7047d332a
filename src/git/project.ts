import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckLines } from '../core/check-lines.ts';
import { findLines, MANIFESTS } from '../core/project.ts';
import { filesOf, textsOf, topOf } from './trees.ts';

const PYTHON = /\.py$|^(pyproject\.toml|pytest\.ini|tox\.ini|requirements.*\.txt)$/;
const PYTHON_TEST = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;

/** What a package of a workspace takes from the top. */
const LOCKFILE =
  /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|\.yarnrc\.yml|bun\.lockb?|uv\.lock)$/;

/** The own commands of the project in `home`, a folder of the user's checkout, as a commit has them, whatever any checkout holds. */
export async function linesAt(home: string, commit: string, forGood = false): Promise<CheckLines> {
  const isTop = existsSync(join(home, '.git'));
  const sha = isTop ? commit : `${commit}:./`;
  const own = await topOf(home, sha);
  const isLock = ({ path }: { path: string }) => LOCKFILE.test(path);
  const top = isTop || own.some(isLock) ? own : [...own, ...(await topOf(home, commit)).filter(isLock)];
  const manifests = top.filter(({ path, mode }) => MANIFESTS.test(path) && mode.startsWith('100'));
  const text = await textsOf(home, manifests);
  const texts = new Map(top.map((entry) => [entry.path, manifests.includes(entry) ? text(entry) : '']));
  const has = async (sign: RegExp, test: RegExp) =>
    top.some(({ path }) => sign.test(path)) && (await filesOf(home, sha)).some((path) => test.test(path));
  return findLines(
    texts,
    { python: await has(PYTHON, PYTHON_TEST), bun: await has(/^bun\.lockb?$/, /[._](test|spec)\.[jt]sx?$/) },
    forGood,
  );
}
