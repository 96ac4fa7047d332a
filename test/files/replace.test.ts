import { chmodSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PRIVATE, replaceFile, replaceFileBy } from '../../src/files/replace.ts';
import { scratch } from '../support/repo.ts';

const modeOf = (path) => statSync(path).mode & 0o777;

function oldFile() {
  const file = join(scratch(), 'file');
  writeFileSync(file, 'old');
  return file;
}

test('a reader keeps the old content, and the file keeps its mode in spite of the umask', () => {
  const file = oldFile();
  chmodSync(file, 0o666);
  const reader = openSync(file, 'r');
  replaceFile(file, 'new', { flush: 'folder' });
  expect([readFileSync(reader, 'utf8'), readFileSync(file, 'utf8')]).toEqual(['old', 'new']);
  expect([modeOf(file), readdirSync(dirname(file))]).toEqual([0o666, ['file']]);
});

test('a private file is made with its folders, and no other is', () => {
  const file = join(scratch(), 'deep', 'file');
  expect(() => replaceFile(file, '')).toThrow('ENOENT');
  replaceFile(file, '', PRIVATE);
  expect([modeOf(file), modeOf(dirname(file))]).toEqual([0o600, 0o700]);
});

test('a write that fails midway leaves the old file and no draft', async () => {
  const file = oldFile();
  const half = (draft) => writeFile(draft, 'ne').then(() => Promise.reject(new Error('no room')));
  await expect(replaceFileBy(file, half)).rejects.toThrow('no room');
  expect([readFileSync(file, 'utf8'), readdirSync(dirname(file))]).toEqual(['old', ['file']]);
});

test('writes of one file at once do not meet', async () => {
  const file = oldFile();
  const texts = ['a', 'b', 'c'].map((letter) => letter.repeat(2 ** 20));
  await Promise.all(texts.map((text) => replaceFileBy(file, (draft) => writeFile(draft, text))));
  expect(texts).toContain(readFileSync(file, 'utf8'));
});

test('a lone writer clears away the draft that its crash left', async () => {
  const file = oldFile();
  await new Promise((crashed) => {
    const never = (draft) => new Promise(() => crashed(writeFileSync(draft, 'ne')));
    void replaceFileBy(file, never, { alone: true });
  });
  replaceFile(file, 'new', { alone: true });
  expect(readdirSync(dirname(file))).toEqual(['file']);
});
