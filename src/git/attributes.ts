import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { badInput } from '../core/problem.ts';
import { entriesOf } from './layout.ts';
import { askGit, git } from './run.ts';
import { askedOnce } from './settled.ts';
import { inTemporaryFolder } from './temporary.ts';
import { configEnv } from './variables.ts';

type Env = NodeJS.ProcessEnv;

/** Where and how to run a git command that needs no files. `rules` are the lines of all the attribute files. */
export type Place = { cwd: string; env: Env; rules: string[] };

/** Git passes over an `attr.tree` that names nothing. */
const NO_OTHER_SOURCE = { 'core.attributesFile': '/dev/null', 'attr.tree': '', 'core.fsmonitor': '' };

/**
 * Runs `work` where git knows the attributes of one commit and no others. Left to itself it takes those of the
 * checkout that it runs in, whichever commits it is given. `--attr-source` would do, but only from git 2.40 on.
 */
export async function underAttributesOf<Result>(
  root: string,
  commit: string,
  work: (place: Place) => Promise<Result>,
): Promise<Result> {
  const [dirs, lines] = await Promise.all([gitDirsOf(root), linesOf(root, commit)]);
  const [gitDir, commonDir = ''] = dirs.split('\n');
  return inTemporaryFolder((folder) => {
    const cwd = join(folder, 'tree');
    mkdirSync(cwd);
    for (const { file, rule } of lines) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), `${rule}\n`, { flag: 'a' });
    }
    // Where a folder has no such file, git looks in the index.
    const own = { GIT_DIR: gitDir, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: join(folder, 'index') };
    return withoutLocalAttributes(commonDir, (env) =>
      work({ cwd, env: { ...env, ...own }, rules: lines.map(({ rule }) => rule) }),
    );
  });
}

/** Gives `work` an environment in which git has no attributes but those of its checkout, and `overrides`. */
export function withoutLocalAttributes<Result>(
  commonDir: string,
  work: (env: Env) => Promise<Result>,
  overrides = '',
): Promise<Result> {
  const env = { ...configEnv(process.env, NO_OTHER_SOURCE), GIT_ATTR_NOSYSTEM: '1' };
  if (!overrides && !existsSync(join(commonDir, 'info', 'attributes'))) return work(env);
  // No setting turns info/attributes off, so git is shown a folder of links to all the rest.
  return inTemporaryFolder((folder) => {
    for (const name of entriesOf(commonDir))
      if (name !== 'info' && name !== 'config') symlinkSync(join(commonDir, name), join(folder, name));
    mkdirSync(join(folder, 'info'));
    writeFileSync(join(folder, 'info', 'attributes'), overrides);
    // The format is read from the file itself, and a relative include is found only from the original.
    const config = join(commonDir, 'config');
    const include = `\n[include]\npath = "${config.replace(/["\\]/g, '\\$&')}"\n`;
    writeFileSync(join(folder, 'config'), readFileSync(config, 'utf8') + include);
    return work({ ...env, GIT_COMMON_DIR: folder });
  });
}

/** A pattern of .gitignore or .gitattributes that matches just this text. */
export const literalPattern = (text: string): string =>
  text.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?');

const gitDirsOf = askedOnce((root) =>
  git(root, ['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir']),
);
const linesOf = askedOnce(attributeLines);

/** One grep finds and reads them all. */
async function attributeLines(root: string, commit: string): Promise<{ file: string; rule: string }[]> {
  const plain = ['--no-color', '--no-line-number', '--no-column', '--no-recurse-submodules', '--threads=1'];
  // Grep has no --end-of-options.
  if (commit.startsWith('-')) throw badInput(`${commit} is no commit.`);
  const search = ['--text', '--null', '-G', '-e', '^', `${commit}^{tree}`, '--', ':(glob)**/.gitattributes'];
  const found = (await askGit(root, ['grep', ...plain, ...search])) ?? '';
  return [...found.matchAll(/\^\{tree\}:([^\0]+)\0([^\n]*)/g)]
    .map(([, file = '', rule = '']) => ({ file, rule }))
    .filter(({ file }) => !file.split('/').includes('..'));
}
