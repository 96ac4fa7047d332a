import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { retireWorktree } from '../../src/git/retire.ts';
import { confineGit } from '../../src/git/wall/confine.ts';
import { makeRepo, scratch } from '../support/repo.ts';
import { addSubmodules, project } from './fixtures.ts';

async function mergedUnit() {
  const setting = project({ 'a.txt': 'one\n', 'data/kept.txt': '', '.gitignore': '.env\nbuild/\n' });
  setting.user.write({ '.env': 'A=1\n', 'data/seed.json': '{}' });
  const one = await setting.unit('one', { copy: ['.env', 'data'] });
  const head = one.commit({ 'b.txt': '' });
  const retire = (more = {}) => retireWorktree(setting.repo, { ...one, safe: [head], ...more });
  return { ...setting, one, head, retire };
}

test('a clean, merged worktree goes, twice over, and its branch stays', async () => {
  const { user, one, head, retire } = await mergedUnit();
  one.write({ 'build/out.js': '', 'build/CACHEDIR.TAG': '' });
  user.write({ '.env': 'The original changed, not the copy.\n' });
  expect([await retire(), await retire()]).toEqual([null, null]);
  expect(readdirSync(dirname(one.path))).toEqual([]);
  expect(user.git('worktree', 'list', '--porcelain')).not.toContain(one.path);
  expect(user.git('rev-parse', one.branch)).toBe(head);
});

const WORK = {
  'an edit': [(one) => one.write({ 'a.txt': 'two\n' }), 'uncommitted changes: a.txt'],
  'an untracked file': [(one) => one.write({ 'new.txt': '' }), 'uncommitted changes: new.txt'],
  'an edited copy': [(one) => one.write({ '.env': 'A=2\n' }), 'copied files were edited: .env'],
  'a file added to a copy': [(one) => one.write({ 'data/new.json': '' }), 'edited: data/new.json'],
  'a tracked edit in a copied folder': [
    (one) => one.write({ 'data/kept.txt': 'x' }),
    'changes: data/kept.txt',
  ],
  'a later commit': [(one) => one.commit({ 'c.txt': '' }), '1 commit neither merged nor pushed'],
  'a lock of its owner': [
    (one) => [one.git('worktree', 'unlock', one.path), one.git('worktree', 'lock', one.path)],
    'it is locked',
  ],
  'an unfinished rebase': [
    (one) => expect(() => one.git('rebase', '--exec', 'false', 'HEAD^')).toThrow(),
    'a rebase is under way',
  ],
  'a detached commit': [
    (one) => [one.git('switch', '--detach'), one.commit({ 'c.txt': '' })],
    'neither merged nor pushed',
  ],
  'an edit hidden from status': [
    (one) => [one.git('update-index', '--assume-unchanged', 'a.txt'), one.write({ 'a.txt': 'two\n' })],
    'uncommitted changes: a.txt',
  ],
};

test.for(Object.keys(WORK))('a worktree with %s is kept', async (name) => {
  const { one, retire } = await mergedUnit();
  const [make, words] = WORK[name];
  make(one);
  expect(await retire()).toEqual({ failed: false, why: expect.stringContaining(words) });
  expect(existsSync(join(one.path, 'b.txt'))).toBe(true);
});

test('an edited copy is kept after it has left the config', async () => {
  const { one, retire } = await mergedUnit();
  one.write({ '.env': 'A=2\n' });
  expect((await retire({ copy: ['data'] })).why).toContain('edited: .env');
});

test('an ignored file is set aside from a submodule too, and never over an earlier one', async () => {
  const { user, repo, unit } = project();
  addSubmodules(user);
  const one = await unit('one');
  const file = 'libs/my lib/inner/notes.db';
  mkdirSync(join(one.gitDir, 'modules/libs/my lib/modules/inner/info'), { recursive: true });
  writeFileSync(join(one.gitDir, 'modules/libs/my lib/modules/inner/info/exclude'), '*.db\n');
  one.write({ [file]: 'later', [`../one~kept/${file}`]: 'earlier' });

  expect(await retireWorktree(repo, { ...one, safe: [one.git('rev-parse', 'HEAD')] })).toBe(null);
  const kept = ['', '.2'].map((ending) => readFileSync(`${one.path}~kept/${file}${ending}`, 'utf8'));
  expect(kept).toEqual(['earlier', 'later']);
});

const LATIN_1 = Buffer.from('café\n', 'latin1');

test.for([
  ['that is there', () => {}],
  ['that was deleted by hand', (path) => rmSync(path, { recursive: true })],
])('the stash of a folder %s is kept byte for byte', async ([, lose]) => {
  const { user, repo, one, retire } = await mergedUnit();
  const env = await confineGit(repo, { checkout: one.path, branch: one.branch }, process.env);
  one.write({ 'a.txt': LATIN_1, 'new.txt': LATIN_1 });
  execFileSync('git', ['stash', '-u', '--', 'a.txt', 'new.txt'], { cwd: one.path, env, stdio: 'pipe' });
  lose(one.path);

  expect(await retire()).toBe(null);
  const kept = `${one.path}~kept`;
  user.git('apply', join(kept, readdirSync(kept)[0]));
  for (const name of ['a.txt', 'new.txt']) expect(readFileSync(join(user.dir, name))).toEqual(LATIN_1);
});

test('a pushed head is safe', async () => {
  const { user, head, retire } = await mergedUnit();
  expect(await retire({ safe: [] })).toMatchObject({ failed: false });
  user.git('update-ref', 'refs/remotes/origin/one', head);
  expect(await retire({ safe: [] })).toBe(null);
});

test('a folder deleted by hand is forgotten, unless git still has staged work', async () => {
  const { user, repo, unit, one, retire } = await mergedUnit();
  const two = await unit('two');
  two.write({ 'c.txt': 'staged\n' });
  two.git('add', 'c.txt');
  rmSync(dirname(one.path), { recursive: true });
  expect(await retire()).toBe(null);
  expect(user.git('worktree', 'list', '--porcelain')).not.toContain(one.path);
  expect((await retireWorktree(repo, { ...two, safe: [two.sha] })).why).toContain('staged changes: c.txt');
});

test('a removal that was cut short is finished', async () => {
  const { one, retire } = await mergedUnit();
  renameSync(one.path, `${one.path}~removed`);
  expect(await retire()).toBe(null);
  expect([readdirSync(dirname(one.path)), existsSync(one.gitDir)]).toEqual([[], false]);
});

test('a failed removal is reported as failed until it succeeds', async () => {
  const { one, retire } = await mergedUnit();
  const bin = scratch();
  writeFileSync(join(bin, 'rm'), '#!/bin/sh\necho "Device or resource busy" >&2; exit 1\n', { mode: 0o755 });
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await retire()).toEqual({ failed: true, why: expect.stringContaining('busy') });
  expect(await retire()).toMatchObject({ failed: true });
  vi.unstubAllEnvs();
  expect([await retire(), readdirSync(dirname(one.path))]).toEqual([null, []]);
});

test('anything but a linked worktree of this repository is refused', async () => {
  const { user, repo, one, retire } = await mergedUnit();
  const foreign = join(scratch(), 'one');
  makeRepo().git('worktree', 'add', '--detach', foreign);
  for (const path of [user.dir, repo.commonDir, dirname(one.path), join(one.path, 'data'), foreign]) {
    await expect(retire({ path })).rejects.toMatchObject({ status: 3 });
    expect(readdirSync(path)).not.toEqual([]);
  }
});
