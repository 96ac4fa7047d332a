import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { negativeControl } from '../../src/git/control.ts';
import { claimEvidence } from '../../src/git/evidence.ts';
import { headState } from '../../src/git/head.ts';
import { belongings, project } from './fixtures.ts';

const STRANGER = '--author=Someone Else <else@example.com>';

async function building(files) {
  const setting = project(files);
  const { user, repo, start } = setting;
  const one = await setting.unit('one');
  const claim = () => ({
    startSha: start,
    head: one.git('rev-parse', 'HEAD'),
    baseSha: user.git('rev-parse', 'main'),
  });
  const evidence = () => claimEvidence(repo.root, claim());
  const control = async (globs) => negativeControl(repo, { ...claim(), ...(await evidence()) }, globs);
  return { ...setting, one, evidence, control };
}

test('a repair that merged BASE is judged on its own work', async () => {
  const { user, one, evidence } = await building();
  one.commit({ 'é "b".txt': '' }, 'Añade b');
  const base = user.commit({ 'theirs.txt': '' }, 'Theirs', STRANGER);
  one.git('merge', '-m', 'Merge BASE', 'main');
  expect(await evidence()).toMatchObject({
    descends: true,
    standsOn: base,
    files: [{ path: 'é "b".txt' }],
    foreignAuthors: [],
    commits: [{ subject: 'Añade b' }, { subject: 'Merge BASE', isMerge: true }],
  });
});

test('merging BASE, or undoing a change, is no change', async () => {
  const { user, one, evidence } = await building();
  one.commit({ 'a.txt': 'two\n' });
  one.commit({ 'a.txt': 'one\n' });
  user.commit({ 'theirs.txt': '' });
  one.git('merge', '-m', 'Merge BASE', 'main');
  expect((await evidence()).files).toEqual([]);
});

test('a foreign author is named, whatever the mailmap says', async () => {
  const { one, evidence } = await building({ '.mailmap': 'Test <test@example.com> <else@example.com>\n' });
  one.commit({ 'b.txt': '' }, 'B', STRANGER);
  one.commit({ 'c.txt': '' }, 'C', STRANGER);
  expect((await evidence()).foreignAuthors).toEqual(['Someone Else <else@example.com>']);
});

test('rewritten history does not descend from the start, even with a replacement ref', async () => {
  const { one, evidence, start } = await building();
  const head = one.commit({ 'b.txt': '' }, 'Rewritten', '--amend');
  one.git('replace', '--graft', head, start);
  expect((await evidence()).descends).toBe(false);
});

test('the negative control has the changes to tests and nothing else', async () => {
  const files = { 'a.txt': 'bug\n', 'test/old.js': 'old\n', 'test/fixtures/f': '1' };
  const { user, repo, one, control } = await building(files);
  one.git('rm', 'test/old.js');
  one.commit({ 'test/.hidden/é new.js': 'red\n' });
  one.commit({ 'a.txt': 'fixed\n', 'test/fixtures/f': '2' });
  const base = user.commit({ 'theirs.txt': '' });
  one.git('merge', '-m', 'Merge BASE', 'main');
  const before = [belongings(user), readdirSync(repo.commonDir)];

  const { sha, testFiles, redFirst } = await control(['test/**', '!test/fixtures/**']);
  expect([testFiles, redFirst]).toEqual([['test/.hidden/é new.js', 'test/old.js'], true]);
  const changes = user.git('diff-tree', '-r', '-z', '--name-status', base, sha);
  expect(changes).toBe('A\0test/.hidden/é new.js\0D\0test/old.js\0');
  expect([belongings(user), readdirSync(repo.commonDir)]).toEqual(before);
});

test('a fix with no tests has no control, and tests that came second are not red-first', async () => {
  const { one, control } = await building();
  one.commit({ 'a.txt': 'fixed\n' });
  expect(await control(['test/**'])).toBeNull();
  one.commit({ 'test/a.js': '' });
  expect((await control(['test/**'])).redFirst).toBe(false);
});

test('the state of a head', async () => {
  const { user, one, start } = await building();
  const state = () => headState(one.path, start);
  one.git('commit', '--allow-empty', '-m', 'Nothing');
  expect(await state()).toMatchObject({ branch: one.branch, changed: false, unfinished: null });
  const sha = one.commit({ 'a.txt': 'mine\n' });
  expect(await state()).toEqual({ sha, branch: one.branch, changed: true, unfinished: null });

  user.commit({ 'a.txt': 'theirs\n' });
  expect(() => one.git('merge', 'main')).toThrow();
  expect((await state()).unfinished).toBe('merge');
  one.git('merge', '--abort');
  expect(() => one.git('rebase', 'main')).toThrow();
  expect(await state()).toMatchObject({ branch: null, unfinished: 'rebase' });
});
