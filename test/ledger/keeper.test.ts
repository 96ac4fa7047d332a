import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { keepLedger } from '../../src/ledger/keeper.ts';
import { readLedger } from '../../src/ledger/read.ts';
import { scratch } from '../support/repo.ts';

vi.mock('node:fs', { spy: true });

const cap = (builders) => ({ builders, reviewers: 1, total: null });
const entry = (text) => ({ at: Date.parse('2027-01-05T09:00Z'), unit: 'u', text });

function keep({ file = join(scratch(), 'ledgers/r.md'), entries = [] } = {}) {
  const readings = [];
  const header = () => ({
    run: 'r',
    coordinator: null,
    base: null,
    forkPoint: null,
    t0: null,
    source: null,
    wip: readings.findLast((reading) => reading.cap)?.cap ?? cap(3),
  });
  const keeper = keepLedger({
    file,
    header,
    entries: entries.map(entry),
    onCap: (reading) => readings.push(reading),
  });
  onTestFinished(keeper.close);
  const text = () => fs.readFileSync(file, 'utf8');
  return {
    ...keeper,
    file,
    readings,
    text,
    say: (...texts) => keeper.append(texts.map(entry)),
    said: () => readLedger(file).entries.map((line) => line.text),
    edit: (from, to) => fs.writeFileSync(file, text().replace(from, to)),
  };
}

function fileWith(content) {
  const file = join(scratch(), 'r.md');
  fs.writeFileSync(file, content);
  return file;
}

test('makes the file, and a restart adds only what the file lacks', async () => {
  const first = keep({ entries: ['a'] });
  first.say('a');
  await first.close();
  const second = keep({ file: first.file, entries: ['a', 'a', 'a', 'b'] });
  expect(second.said()).toEqual(['a', 'a', 'a', 'b']);
  expect(second.text().match(/^## /gm)).toHaveLength(1);
  expect(second.refresh()).toEqual({ cap: cap(3) });
});

test('notices saves in place and by rename', async () => {
  const ledger = keep();
  for (const builders of [4, 5]) {
    fs.writeFileSync(`${ledger.file}.new`, ledger.text().replace(/builders=\d/, `builders=${builders}`));
    fs.renameSync(`${ledger.file}.new`, ledger.file);
    await expect.poll(() => ledger.readings.at(-1)).toEqual({ cap: cap(builders) });
  }
  ledger.edit('builders=5', 'builders=lots');
  await expect.poll(() => ledger.readings.at(-1).problem).toContain('line 1');
});

test('a save just before a decision counts', () => {
  const ledger = keep();
  for (let turn = 0; turn < 30; turn++) {
    ledger.say('a');
    ledger.edit(/builders=\d/, `builders=${turn % 10}`);
    expect(ledger.refresh()).toEqual({ cap: cap(turn % 10) });
  }
  ledger.edit(/ · WIP.*/, '');
  expect(ledger.refresh().problem).toContain('gives no cap');
});

test('a half-done save gets no verdict and is not written into', () => {
  const ledger = keep({ entries: ['a', 'b'] });
  const text = ledger.text();
  for (const end of [0, text.indexOf('ilders'), text.indexOf(' reviewers'), text.lastIndexOf('09:00Z')]) {
    fs.writeFileSync(ledger.file, text.slice(0, end));
    ledger.say(`at ${end}`);
    expect(ledger.text()).toBe(text.slice(0, end));
  }
  fs.writeFileSync(ledger.file, text);
  ledger.refresh();
  expect(ledger.said()).toHaveLength(6);
  expect(ledger.readings).toEqual([]);
});

test('lines lost to a stale save come back once, and annotated ones are left alone', async () => {
  const ledger = keep({ entries: ['held', 'held for a slot', 'x y', 'long line'] });
  const stale = ledger
    .text()
    .replace('09:00Z · u · held\n', '')
    .replace('for a slot', 'for a slot <- why?')
    .replace('09:00Z · u · x y', '- ~~09:00Z · u · x (sic) y~~')
    .replace('long line', 'long\nline');
  ledger.say('lost');
  fs.writeFileSync(ledger.file, `${stale}My note`);
  await expect.poll(ledger.text).toBe(`${stale}My note\n09:00Z · u · held\n09:00Z · u · lost\n`);
});

test('a deleted folder is made again with the current cap, and still watched', async () => {
  const ledger = keep({ entries: ['a'] });
  ledger.setCap(cap(6));
  fs.rmSync(dirname(ledger.file), { recursive: true });
  ledger.say('b');
  await expect.poll(ledger.said).toEqual(['a', 'b']);
  ledger.edit('builders=6', 'builders=7');
  await expect.poll(() => ledger.readings).toEqual([{ cap: cap(6) }, { cap: cap(7) }]);
});

test('keeps a link, a BOM, CRLF and bytes that are not UTF-8', async () => {
  const saved = (builders, end) =>
    Buffer.concat([
      Buffer.from(`\ufeffRUN: r | WIP: builders=${builders} reviewers=1\r\n\r\ncaf`),
      Buffer.of(0xe9),
      Buffer.from(end),
    ]);
  const real = fileWith(saved(3, ''));
  const file = join(scratch(), 'link.md');
  fs.symlinkSync(real, file);
  const ledger = keep({ file });
  ledger.say('a');
  ledger.setCap(cap(12));
  expect(fs.readFileSync(real)).toEqual(saved(12, '\r\n\r\n## 2027-01-05\r\n09:00Z · u · a\r\n'));
  ledger.edit('=12', '=2');
  await expect.poll(() => ledger.readings.at(-1)).toEqual({ cap: cap(2) });
});

test('setting the cap brings back a deleted header above the rest', () => {
  const ledger = keep({ file: fileWith('My notes\n'), entries: ['RUN: x · WIP: 9'] });
  expect(ledger.refresh().problem).toContain('no header');
  ledger.setCap(cap(2));
  expect(ledger.refresh()).toEqual({ cap: cap(2) });
  expect(ledger.text()).toMatch(/^RUN: r .*\n\nMy notes\n/);
});

test('its own appends never make it read the file again', () => {
  const ledger = keep({ entries: ['a'] });
  fs.readFileSync.mockClear();
  for (let count = 0; count < 200; count++) ledger.say('b');
  expect(fs.readFileSync).not.toHaveBeenCalled();
  expect(ledger.said()).toHaveLength(201);
});

test('catches up after a time in which it could not write', async () => {
  const blocker = fileWith('');
  const ledger = keep({ file: join(blocker, 'r.md'), entries: ['a'] });
  ledger.say('b');
  ledger.setCap(cap(5));
  expect(ledger.refresh()).toEqual({ cap: cap(5) });
  fs.rmSync(blocker);
  await expect.poll(ledger.said).toEqual(['a', 'b']);
  expect(readLedger(ledger.file).header.wip).toEqual(cap(5));

  fs.appendFileSync.mockImplementationOnce(() => {
    throw new Error('ENOSPC');
  });
  ledger.say('c');
  ledger.say('d');
  await expect.poll(ledger.said).toEqual(['a', 'b', 'c', 'd']);
});
