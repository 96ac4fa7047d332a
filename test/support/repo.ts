import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that is removed when the test ends. */
export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'pf-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

/** A checkout, with the few git steps that tests keep taking. */
export function checkoutAt(dir) {
  const git = (...args) => execFileSync('git', args, { cwd: dir, encoding: 'utf8', stdio: 'pipe' }).trim();
  const write = (files) => {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), text);
    }
  };
  const commit = (files, message = 'Change files') => {
    write(files);
    git('add', '--', ...Object.keys(files));
    git('commit', '-m', message);
    return git('rev-parse', 'HEAD');
  };
  return { dir, git, write, commit };
}

/** A real repository on `main`, with an identity of its own and one commit. */
export function makeRepo({ name = 'repo', files = { 'README.md': 'A repository for a test.\n' } } = {}) {
  const dir = join(scratch(), name);
  mkdirSync(dir);
  const repo = checkoutAt(dir);
  repo.git('init', '--initial-branch=main');
  repo.git('config', 'user.name', 'Test');
  repo.git('config', 'user.email', 'test@example.com');
  repo.commit(files, 'Begin');
  return repo;
}
