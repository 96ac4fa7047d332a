import type { CheckLines } from '../core/config.ts';
import { findLines, MANIFESTS } from '../core/project.ts';
import { filesOf, textsOf, topOf } from './trees.ts';

const PYTHON = /\.py$|^(pyproject\.toml|pytest\.ini|tox\.ini|requirements.*\.txt)$/;
const PYTHON_TEST = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;

/** The project's own commands as a commit has them, whatever any checkout holds. */
export async function linesAt(root: string, sha: string): Promise<CheckLines> {
  const top = await topOf(root, sha);
  const manifests = top.filter(({ path, mode }) => MANIFESTS.test(path) && mode.startsWith('100'));
  const text = await textsOf(root, manifests);
  const texts = new Map(top.map((entry) => [entry.path, manifests.includes(entry) ? text(entry) : '']));
  const hasPythonTests =
    top.some(({ path }) => PYTHON.test(path)) &&
    (await filesOf(root, sha)).some((path) => PYTHON_TEST.test(path));
  return findLines(texts, hasPythonTests);
}
