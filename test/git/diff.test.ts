import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diffBetween, fileAt } from '../../src/git/diff.ts';
import { project } from './fixtures.ts';

test('a diff lists each kind of change, in plain text whatever the settings', async () => {
  const { user, start } = project({ 'a.txt': 'one\n', 'gone.txt': 'bye\n', 'old.txt': 'same\n'.repeat(9) });
  user.git('mv', 'old.txt', 'new é.txt');
  user.git('rm', 'gone.txt');
  const to = user.commit({ 'a.txt': 'two\nthree\n', 'z\tbin': '\0\x01' });
  const { text, cut, files, fileCount } = await diffBetween(user.dir, { from: start, to });
  expect(files).toEqual([
    { path: 'a.txt', renamedFrom: null, status: 'modified', added: 2, removed: 1 },
    { path: 'gone.txt', renamedFrom: null, status: 'deleted', added: 0, removed: 1 },
    { path: 'new é.txt', renamedFrom: 'old.txt', status: 'renamed', added: 0, removed: 0 },
    { path: 'z\tbin', renamedFrom: null, status: 'added', added: null, removed: null },
  ]);
  expect([cut, fileCount]).toEqual([false, 4]);
  expect(text).toContain('--- a/a.txt\n+++ b/a.txt\n@@ -1 +1,2 @@\n-one\n+two\n+three\n');
  expect(text).toContain('rename to new é.txt');
});

test('the merge-base form leaves out what BASE did since', async () => {
  const { user, unit } = project();
  const to = (await unit('one')).commit({ 'mine.txt': 'mine' });
  const from = user.commit({ 'theirs.txt': '' });
  const paths = async (mergeBase) =>
    (await diffBetween(user.dir, { from, to, mergeBase })).files.map(({ path }) => path);
  expect([await paths(true), await paths(false)]).toEqual([['mine.txt'], ['mine.txt', 'theirs.txt']]);
});

test('a long diff is cut at the end of a line, and its files are all listed', async () => {
  const { user, start } = project();
  const to = user.commit({ 'big.txt': 'é line\n'.repeat(200_000), 'last.txt': '' });
  const { text, cut, fileCount } = await diffBetween(user.dir, { from: start, to, maxBytes: 1000 });
  expect([cut, fileCount, text.endsWith('+é line\n')]).toEqual([true, 2, true]);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(1000);
});

test('a revision is never an option', async () => {
  const { user, start } = project();
  await expect(diffBetween(user.dir, { from: '--output=written', to: start })).rejects.toThrow();
  expect(existsSync(join(user.dir, 'written'))).toBe(false);
});

test("a file's content at a commit", async () => {
  const { user, start } = project({ 'dir/é.txt': 'then\n' });
  user.commit({ 'dir/é.txt': 'now\n' });
  expect(await fileAt(user.dir, start, 'dir/é.txt')).toBe('then\n');
  expect([await fileAt(user.dir, start, 'nope'), await fileAt(user.dir, start, 'dir')]).toEqual([null, null]);
  await expect(fileAt(user.dir, '1'.repeat(40), 'dir/é.txt')).rejects.toThrow();
});
