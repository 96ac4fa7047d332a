import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { ensureWorktree } from '../../src/git/worktree.ts';
import { checkoutAt, makeRepo, scratch } from '../support/repo.ts';

export const BASE = 'run/integration';

/** Settings that people have, none of which may change a result. */
const HABITS = {
  'color.ui': 'always',
  'commit.gpgsign': 'true',
  'gpg.program': 'false',
  'merge.ff': 'only',
  'merge.verifySignatures': 'true',
  'merge.renames': 'false',
  'diff.external': 'false',
  'diff.noprefix': 'true',
  'diff.ignoreSubmodules': 'all',
  'status.showUntrackedFiles': 'no',
  'log.showSignature': 'true',
  'branch.autoSetupMerge': 'always',
  'submodule.recurse': 'true',
  'fetch.prune': 'true',
  'push.followTags': 'true',
};

/** A checkout whose own steps work in spite of those settings. */
export function personAt(dir) {
  const plain = checkoutAt(dir);
  const calm = ['commit.gpgsign=false', 'merge.ff=true', 'merge.verifySignatures=false', 'color.ui=false'];
  const flags = [...calm, 'protocol.file.allow=always', 'user.name=Test', 'user.email=test@example.com'];
  const git = (...args) => plain.git(...flags.flatMap((flag) => ['-c', flag]), ...args);
  const commit = (files, message = 'Change files', ...more) => {
    plain.write(files);
    git('add', '--', ...Object.keys(files));
    git('commit', '-m', message, ...more);
    return git('rev-parse', 'HEAD');
  };
  return { ...plain, git, commit, read: (name) => readFileSync(join(dir, name), 'utf8') };
}

/** A repository with an awkward path and awkward settings, and a BASE branch. */
export function project(files = { 'a.txt': 'one\n' }) {
  const user = personAt(makeRepo({ name: `it's a "répo" #1`, files }).dir);
  user.git('branch', BASE);
  for (const [key, value] of Object.entries(HABITS)) user.git('config', key, value);
  const repo = { root: user.dir, commonDir: join(user.dir, '.git') };
  const pathOf = (id) => join(`${user.dir}.panefleet`, 'run', id);
  const request = (id, more = {}) => ({
    path: pathOf(id),
    branch: `panefleet/run/${id}`,
    sha: user.git('rev-parse', BASE),
    first: true,
    ...more,
  });
  const unit = async (id, more = {}) => {
    const asked = request(id, more);
    const made = await ensureWorktree(repo, asked);
    return { ...personAt(asked.path), ...asked, ...made, again: { ...asked, first: false } };
  };
  return { user, repo, start: user.git('rev-parse', 'HEAD'), pathOf, request, unit };
}

/** Adds `libs/my lib`, which has `inner` in turn, and moves BASE there. Their URLs lead nowhere. */
export function addSubmodules(user) {
  const inner = makeRepo({ files: { 'inner.txt': 'inner\n' } });
  const lib = personAt(makeRepo({ files: { 'lib.txt': 'lib\n' } }).dir);
  lib.git('submodule', 'add', inner.dir, 'inner');
  lib.git('commit', '-m', 'Add inner');
  user.git('submodule', 'add', lib.dir, 'libs/my lib');
  user.git('submodule', 'update', '--init', '--recursive');
  user.git('config', '--file', '.gitmodules', 'submodule.libs/my lib.url', join(lib.dir, 'nowhere'));
  user.git('add', '.gitmodules');
  user.git('commit', '-m', 'Add lib');
  user.git('branch', '--force', BASE);
  return lib;
}

/** Puts a folder of programs first on PATH, until the test ends. */
function firstOnPath(bin) {
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Runs shell lines before each git command. In them, `$git` is the real one and `$2` the folder. */
export function beforeEachGit(lines) {
  const bin = scratch();
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const script = `#!/bin/sh\ngit='${real}' here='${bin}'\n${lines}\nexec "$git" "$@"\n`;
  writeFileSync(join(bin, 'git'), script, { mode: 0o755 });
  firstOnPath(bin);
}

/** NEW_GIT_BIN names the folder of a git that can, where the one on PATH is too old. */
export function migrateToReftable(user, skip) {
  if (process.env.NEW_GIT_BIN) firstOnPath(process.env.NEW_GIT_BIN);
  else skip(/ 2\.([1-3]\d|4[0-7])\./.test(user.git('version')), 'this git cannot migrate to reftable');
  user.git('refs', 'migrate', '--ref-format=reftable');
}

export function hook(gitDir, name, script) {
  const file = join(gitDir, 'hooks', name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${script}\n`);
  chmodSync(file, 0o755);
}

/** All that is the user's own, to compare before and after. */
export const belongings = (user) => ({
  index: readFileSync(join(user.dir, '.git', 'index'), 'base64'),
  config: user.read('.git/config'),
  head: user.git('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'),
  status: user.git('--no-optional-locks', 'status', '--porcelain', '-uall', '--ignored'),
});
