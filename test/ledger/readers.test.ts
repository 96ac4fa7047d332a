import { appendFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { followLedger } from '../../src/ledger/follow.ts';
import { lastLines } from '../../src/ledger/last-lines.ts';
import { readHeader, readLedger } from '../../src/ledger/read.ts';
import { scratch } from '../support/repo.ts';

function fileWith(text) {
  const file = join(scratch(), 'r.md');
  writeFileSync(file, text);
  return file;
}

test('the last lines are whole and safe to print', () => {
  const long = 'é'.repeat(9000);
  const file = fileWith(`\ufefffirst\r\n${long}\r\n\x1b[31mred\x1b]0;title\x07\r\nlast`);
  expect(lastLines(file, 3)).toEqual([long, 'red', 'last']);
  expect(lastLines(file, Infinity)).toEqual(['first', long, 'red', 'last']);
  expect(lastLines(file, 0)).toEqual([]);
  expect(lastLines(`${file}.absent`, 3)).toEqual([]);
});

test('past the size limit a ledger is refused, but its two ends can still be read', () => {
  const file = fileWith('RUN: r · WIP: 2\n\n');
  truncateSync(file, 65 * 2 ** 20);
  appendFileSync(file, '\nlast\n');
  expect(() => readLedger(file)).toThrow('limit of 64 MB');
  expect(readHeader(file).wip.total).toBe(2);
  expect(lastLines(file, 1)).toEqual(['last']);
});

test('a header far down is found, and a missing file or a folder is bad input', () => {
  expect(readHeader(fileWith(`${'A note.\n\n'.repeat(30_000)}RUN: r · WIP: 2`)).run).toBe('r');
  expect(() => readHeader(join(scratch(), 'absent.md'))).toThrow('no ledger');
  expect(() => readLedger(scratch())).toThrow('not a regular file');
});

test('following gives each line once, through saves by rename, stale saves and deletion', async () => {
  const file = fileWith('a\nb\nc\n');
  const lines = [];
  const follower = followLedger(file, { last: 2, onLines: (more) => lines.push(...more) });
  onTestFinished(follower.close);
  const shows = (text) => expect.poll(() => lines.join(' ')).toBe(text);

  appendFileSync(file, '\x1b[2Jc\nd\n');
  await shows('b c c d');
  writeFileSync(`${file}.new`, 'note\na\nb\nc\n');
  renameSync(`${file}.new`, file);
  await shows('b c c d note');
  appendFileSync(file, 'c\nd\ne\n');
  await shows('b c c d note e');
  rmSync(file);
  writeFileSync(file, 'a\nb\nc\nc\nd\ne\nf\n');
  await shows('b c c d note e f');
  appendFileSync(file, 'g\n');
  await follower.close();
  expect(lines.at(-1)).toBe('g');
});
