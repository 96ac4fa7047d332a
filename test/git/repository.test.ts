import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { gitIdentity } from '../../src/git/identity.ts';
import { findRepository } from '../../src/git/repository.ts';
import { scratch } from '../support/repo.ts';
import { addSubmodules, personAt, project } from './fixtures.ts';

test('the main checkout is found from any folder, worktree or link', async () => {
  const { user, repo, unit } = project({ 'deep/er/a.txt': '' });
  const { path } = await unit('one');
  const link = join(scratch(), 'link');
  symlinkSync(join(user.dir, 'deep'), link);
  for (const cwd of [user.dir, join(user.dir, 'deep/er'), repo.commonDir, path, join(path, 'deep'), link]) {
    expect(await findRepository(cwd)).toEqual(repo);
  }
});

test('a repository that is itself a submodule is found from its worktree', async () => {
  const { user } = project();
  addSubmodules(user);
  const lib = personAt(join(user.dir, 'libs/my lib'));
  const path = join(scratch(), 'tree');
  lib.git('-c', 'submodule.recurse=false', 'worktree', 'add', '--detach', path);
  expect((await findRepository(path)).root).toBe(lib.dir);
});

test('no repository, a missing folder and a bare repository with no worktree are bad input', async () => {
  const { user } = project();
  const bare = join(scratch(), '.git');
  user.git('clone', '--bare', '.', bare);
  const cases = [
    [scratch(), 'is not in a git repository'],
    [join(scratch(), 'gone'), 'git cannot read a repository'],
    [bare, 'is a bare repository'],
  ];
  for (const [cwd, words] of cases) {
    await expect(findRepository(cwd)).rejects.toMatchObject({
      status: 2,
      message: expect.stringContaining(words),
    });
  }
});

test("another user's repository gets the command that trusts it", async ({ skip }) => {
  const { user } = project();
  vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
  vi.stubEnv('HOME', scratch());
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  skip(/ 2\.([12]\d|3[0-5])\./.test(user.git('version')), 'this git may not check ownership');
  await expect(findRepository(user.dir)).rejects.toThrow(
    /does not trust .* git config --global --add safe.directory/,
  );
});

test('the identity is the configured one, never a guess', async () => {
  expect(await gitIdentity(project().user.dir)).toEqual({ name: 'Test', email: 'test@example.com' });

  const dir = join(scratch(), 'new');
  mkdirSync(dir);
  personAt(dir).git('init');
  const unset = { GIT_AUTHOR_NAME: undefined, GIT_AUTHOR_EMAIL: undefined, GIT_CONFIG_GLOBAL: undefined };
  const env = { ...unset, HOME: dir, XDG_CONFIG_HOME: dir, GIT_CONFIG_NOSYSTEM: '1' };
  await expect(gitIdentity(dir, env)).rejects.toThrow('git has no identity here');
});
