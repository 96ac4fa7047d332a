import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dirtyPaths } from '../../src/git/dirt.ts';
import { retireWorktree } from '../../src/git/retire.ts';
import { openThrowaway } from '../../src/git/throwaway.ts';
import { ensureWorktree } from '../../src/git/worktree.ts';
import { makeRepo } from '../support/repo.ts';
import { addSubmodules, BASE, belongings, personAt, project } from './fixtures.ts';

const LIB = 'libs/my lib';

async function unitWithLibCommit() {
  const setting = project();
  addSubmodules(setting.user);
  const one = await setting.unit('one');
  const lib = personAt(join(one.path, LIB));
  lib.commit({ 'lib.txt': 'better\n' });
  one.git('add', '--force', LIB);
  return { ...setting, one, lib, head: one.commit({ 'b.txt': '' }) };
}

test("nested submodules come from the user's checkout when their URLs lead nowhere", async () => {
  const { user, repo, unit } = project();
  rmSync(addSubmodules(user).dir, { recursive: true });
  const before = belongings(user);
  const one = await unit('one');
  expect([one.read(`${LIB}/lib.txt`), one.read(`${LIB}/inner/inner.txt`)]).toEqual(['lib\n', 'inner\n']);
  expect([one.warnings, await dirtyPaths(one.path)]).toEqual([[], []]);
  expect(belongings(user)).toEqual(before);
  expect(await retireWorktree(repo, { ...one, safe: [one.sha] })).toEqual(null);
  expect(user.read(`${LIB}/inner/inner.txt`)).toBe('inner\n');
});

test('a submodule that the user lacks is cloned from its URL, or else left empty with a warning', async () => {
  const { user, repo, unit } = project();
  const lib = addSubmodules(user);
  user.git('submodule', 'deinit', '--force', '--all');
  rmSync(join(repo.commonDir, 'modules'), { recursive: true });
  const one = await unit('one');
  expect(one.warnings).toEqual([expect.stringContaining(`Submodule ${LIB} is left empty`)]);
  one.write({ [`${LIB}/unseen-by-git.txt`]: '' });
  expect((await retireWorktree(repo, { ...one, safe: [one.sha] })).why).toContain(`changes: ${LIB}`);

  user.git('config', `submodule.${LIB}.url`, lib.dir);
  vi.stubEnv('GIT_ALLOW_PROTOCOL', 'file');
  onTestFinished(() => void vi.unstubAllEnvs());
  const before = belongings(user);
  const two = await unit('two');
  expect([two.warnings, two.read(`${LIB}/inner/inner.txt`)]).toEqual([[], 'inner\n']);
  expect(belongings(user)).toEqual(before);
  expect(await retireWorktree(repo, { ...two, safe: [two.sha] })).toEqual(null);
});

test('an unpushed submodule commit is verified, built on, and keeps its worktree until pushed', async () => {
  const { user, repo, pathOf, unit, one, lib, head } = await unitWithLibCommit();
  await openThrowaway(repo, { path: pathOf('check'), sha: head });
  expect(personAt(pathOf('check')).read(`${LIB}/lib.txt`)).toBe('better\n');

  user.git('branch', '--force', BASE, head);
  const two = await unit('two');
  expect(two.read(`${LIB}/lib.txt`)).toBe('better\n');
  expect(await retireWorktree(repo, { ...two, safe: [head] })).toEqual(null);

  const retire = () => retireWorktree(repo, { ...one, safe: [head] });
  expect(await retire()).toEqual({ failed: false, why: expect.stringContaining(`exist only here: ${LIB}`) });
  lib.git('push', 'origin', 'HEAD:refs/heads/better');
  expect(await retire()).toEqual(null);
  expect((await unit('three')).read(`${LIB}/lib.txt`)).toBe('better\n');
});

test('submodule commits outlive a folder deleted by hand', async () => {
  const { repo, one, head } = await unitWithLibCommit();
  rmSync(one.path, { recursive: true });
  expect(await retireWorktree(repo, { ...one, safe: [head] })).toMatchObject({ failed: false });
  await ensureWorktree(repo, one.again);
  expect([one.read(`${LIB}/lib.txt`), await dirtyPaths(one.path)]).toEqual(['better\n', []]);
});

test('a link to a commit that exists nowhere is a clear error', async () => {
  const { user, repo, pathOf } = project();
  addSubmodules(user);
  user.git('update-index', '--cacheinfo', `160000,${'1'.repeat(40)},${LIB}`);
  const sha = user.commit({ 'b.txt': '' });
  await expect(openThrowaway(repo, { path: pathOf('check'), sha })).rejects.toThrow(
    `${LIB} needs commit 1111111`,
  );
});

test('an untracked file deep in a submodule is dirt, whatever the settings', async () => {
  const { user, repo, unit } = project();
  addSubmodules(user);
  const one = await unit('one');
  const inner = personAt(join(one.path, LIB, 'inner'));
  inner.git('config', 'status.showUntrackedFiles', 'no');
  personAt(join(one.path, LIB)).git('config', 'submodule.inner.ignore', 'all');
  inner.write({ 'notes.txt': '' });
  expect(await retireWorktree(repo, { ...one, safe: [one.sha] })).toEqual({
    failed: false,
    why: expect.stringContaining(`${LIB}/inner/notes.txt`),
  });
});

test('a repository made inside the worktree and committed as a link is kept', async () => {
  const { repo, unit } = project();
  const one = await unit('one');
  one.git('clone', makeRepo().dir, 'vendor');
  personAt(join(one.path, 'vendor')).commit({ 'patch.txt': '' });
  one.git('add', 'vendor');
  const head = one.commit({ 'b.txt': '' });
  expect((await retireWorktree(repo, { ...one, safe: [head] })).why).toContain('exist only here: vendor');
  expect(existsSync(join(one.path, 'vendor/patch.txt'))).toBe(true);
});
