import { underAttributesOf } from './attributes.ts';
import { git } from './run.ts';

/** By whole name: a pattern such as `*.lock` would let any file be passed off as one. */
const LOCK_FILES = new Set([
  ...['package-lock.json', 'npm-shrinkwrap.json', 'yarn.lock', 'pnpm-lock.yaml', 'bun.lock', 'deno.lock'],
  ...['Cargo.lock', 'go.sum', 'go.work.sum', 'Gemfile.lock', 'composer.lock', 'mix.lock', 'pubspec.lock'],
  ...['poetry.lock', 'uv.lock', 'pdm.lock', 'Pipfile.lock', 'pixi.lock', 'flake.lock', '.terraform.lock.hcl'],
  ...['Podfile.lock', 'Package.resolved', 'packages.lock.json', 'gradle.lockfile', 'MODULE.bazel.lock'],
]);

const isLockFile = (path: string): boolean => LOCK_FILES.has(path.slice(path.lastIndexOf('/') + 1));

/** Lock files, and what the attributes of `commit` mark `linguist-generated` or `-diff`. */
export function generatedAmong(
  root: string,
  commit: string,
  listing: Promise<string[]>,
): Promise<Set<string>> {
  return underAttributesOf(root, commit, async ({ cwd, env, rules }) => {
    const paths = await listing;
    const generated = new Set(paths.filter(isLockFile));
    if (rules.length === 0) return generated;
    const ask = ['check-attr', '-z', '--stdin', 'linguist-generated', 'diff'];
    const answers = await git(cwd, ask, { env, input: paths.map((path) => `${path}\0`).join('') });
    const both = /([^\0]+)\0linguist-generated\0([^\0]*)\0[^\0]+\0diff\0([^\0]*)\0/g;
    for (const [, path = '', marked = '', diff] of answers.matchAll(both)) {
      if (['unset', 'false'].includes(marked)) generated.delete(path);
      else if (marked !== 'unspecified' || diff === 'unset') generated.add(path);
    }
    return generated;
  });
}
