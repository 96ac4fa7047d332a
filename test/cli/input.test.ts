import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readText } from '../../src/cli/input.ts';
import { scratch } from '../support/repo.ts';

function fileOf(content) {
  const file = join(scratch(), 'task.md');
  writeFileSync(file, content);
  return file;
}

test('a file is kept byte for byte, also where a character spans two reads', async () => {
  const text = `\ufeff  $(x) #{y}\r\n${'한'.repeat(100_000)}\n\n`;
  expect(await readText(fileOf(text))).toBe(text);
});

test('the limit is exactly 4 MB', async () => {
  expect(await readText(fileOf('x'.repeat(4 * 2 ** 20)))).toHaveLength(4 * 2 ** 20);
  await expect(readText(fileOf('x'.repeat(4 * 2 ** 20 + 1)))).rejects.toThrow('limit of 4 MB');
});

test.for([
  ['an endless file', () => '/dev/zero', 'limit of 4 MB'],
  ['Latin-1', () => fileOf(Buffer.from('café', 'latin1')), 'not UTF-8 text'],
  ['UTF-16', () => fileOf(Buffer.from('task', 'utf16le')), 'not UTF-8 text'],
  ['a folder', () => scratch(), 'directory'],
  ['a missing file', () => join(scratch(), 'nothing'), 'no such file'],
])('%s is refused as bad input', async ([, file, cause]) => {
  await expect(readText(file())).rejects.toMatchObject({
    status: 2,
    message: expect.stringContaining(cause),
  });
});
