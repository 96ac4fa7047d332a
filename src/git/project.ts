import type { CheckLines } from '../core/check-lines.ts';
import { findLines, MANIFESTS } from '../core/project.ts';
import { filesOf, textsOf, topOf } from './trees.ts';

const PYTHON = /\.py$|^(pyproject\.toml|pytest\.ini|tox\.ini|requirements.*\.txt)$/;
const PYTHON_TEST = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;

/** The project's own commands as a commit has them, whatever any checkout holds. */
export async function linesAt(root: string, sha: string, forGood = false): Promise<CheckLines> {
  const top = await topOf(root, sha);
  const manifests = top.filter(({ path, mode }) => MANIFESTS.test(path) && mode.startsWith('100'));
  const text = await textsOf(root, manifests);
  const texts = new Map(top.map((entry) => [entry.path, manifests.includes(entry) ? text(entry) : '']));
  const has = async (sign: RegExp, test: RegExp) =>
    top.some(({ path }) => sign.test(path)) && (await filesOf(root, sha)).some((path) => test.test(path));
  return findLines(
    texts,
    { python: await has(PYTHON, PYTHON_TEST), bun: await has(/^bun\.lockb?$/, /[._](test|spec)\.[jt]sx?$/) },
    forGood,
  );
}
