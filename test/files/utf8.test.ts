import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readConfig } from '../../src/config/read.ts';
import { keepLedger } from '../../src/ledger/keeper.ts';
import { readLedger } from '../../src/ledger/read.ts';
import { scratch } from '../support/repo.ts';

const HEADER = 'RUN: café | WIP: builders=2 reviewers=1\n';

test.each([
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['UTF-16', (text) => Buffer.from(text, 'utf16le').swap16()],
])('a ledger or config in %s is named as such', (name, encode) => {
  const dir = scratch();
  writeFileSync(join(dir, 'r.md'), encode(HEADER));
  writeFileSync(join(dir, 'panefleet.json'), encode('{"checks": ["echo é"]}'));
  expect(() => readLedger(join(dir, 'r.md'))).toThrow(name);
  expect(() => readConfig(dir)).toThrow(name);
});

test("a run's ledger that was saved as UTF-16 is left as it is", () => {
  const file = join(scratch(), 'r.md');
  const saved = Buffer.from(`\uFEFF${HEADER}`, 'utf16le');
  writeFileSync(file, saved);
  const keeper = keepLedger({ file, header: () => null, entries: [], onCap() {} });
  onTestFinished(keeper.close);
  keeper.append([{ at: 0, unit: 'u', text: 'queued' }]);
  expect(keeper.refresh().problem).toContain('UTF-16');
  expect(readFileSync(file)).toEqual(saved);
});
