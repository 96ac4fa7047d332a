import {
  appendFileSync,
  copyFileSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createJournal, openJournal, replayJournal } from '../../src/storage/journal.ts';
import { openStore } from '../../src/supervisor/store.ts';
import { USUAL_POLICY } from '../simulation/model/setup.ts';
import { scratch } from '../support/repo.ts';

const SHA = 'a'.repeat(40);
const STARTED = {
  type: 'run-started',
  start: {
    id: 'test',
    ledger: 'test.md',
    base: 'base',
    defaultBranch: 'main',
    forkPoint: SHA,
    t0: '',
    source: 'manual',
    delivery: 'local',
  },
  policy: USUAL_POLICY,
  cap: { builders: 1, reviewers: 1, total: null },
  baseSha: SHA,
};

const entry = (text) => ({ at: 1, events: [{ type: 'logged', unit: null, text }] });

function append(file, text) {
  const journal = openJournal(file, replayJournal(file).size);
  journal.append(entry(text));
  journal.close();
}

function journalOf(first, ...more) {
  const file = join(scratch(), 'run', 'journal.jsonl');
  createJournal(file, STARTED, entry(first));
  for (const text of more) append(file, text);
  return file;
}

function textsIn(file) {
  const texts = [];
  replayJournal(file, ({ events }) => texts.push(events[0].text));
  return texts;
}

test('entries come back as they were written, from a private file', () => {
  const texts = ['first', 'two\nlines, "quoted"', 'héllo 한글 \u2028 \ud83d'];
  const file = journalOf(...texts);

  expect(textsIn(file)).toEqual(texts);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('wherever the last line is torn, it alone is lost, and the next entry is whole', () => {
  const file = journalOf('first');
  const kept = statSync(file).size;
  append(file, 'tørn');
  const bytes = readFileSync(file);

  for (let size = kept; size < bytes.length; size++) {
    writeFileSync(file, bytes.subarray(0, size));
    expect(textsIn(file)).toEqual(['first']);
    append(file, 'next');
    expect(textsIn(file)).toEqual(['first', 'next']);
  }
});

test('zeros at the end, as a power cut leaves them, are a torn line', () => {
  const file = journalOf('first');
  appendFileSync(file, Buffer.alloc(4096));

  append(file, 'next');

  expect(textsIn(file)).toEqual(['first', 'next']);
});

test('a change to any byte of an entry or its sum is refused, by its line', () => {
  const file = journalOf('first', 'second', 'third');
  const bytes = readFileSync(file);
  const start = bytes.lastIndexOf('\n', bytes.indexOf('second')) + '\n{"sum":"'.length;

  for (let place = start; place <= bytes.indexOf('\n', start); place++) {
    const damaged = Buffer.from(bytes);
    damaged[place] ^= 1;
    writeFileSync(file, damaged);
    expect(() => replayJournal(file), `byte ${place - start}`).toThrow(/damaged at line 4/);
  }
});

test.for([
  ['an empty file', () => '', /damaged at line 1/],
  ['another kind of file', () => 'Dear diary\n', /damaged at line 1/],
  ['a header alone', (text) => `${text.split('\n')[0]}\n`, /start of the run is missing/],
  ['a newer format', (text) => text.replace(/"version":\d+/, '"version":99'), /version 99/],
])('%s is refused, and left as it is', ([, spoil, message]) => {
  const file = journalOf('first');
  const spoilt = spoil(readFileSync(file, 'utf8'));
  writeFileSync(file, spoilt);

  expect(() => openStore(file)).toThrow(message);
  expect(readFileSync(file, 'utf8')).toBe(spoilt);
});

test.for([
  ['moved', (file) => renameSync(file, `${file}.moved`)],
  ['written to by another', (file) => append(file, 'theirs')],
  [
    'restored from a copy',
    (file) => {
      copyFileSync(file, `${file}.copy`);
      renameSync(`${file}.copy`, file);
    },
  ],
])('a journal that was %s takes no more entries', ([, meddle]) => {
  const file = journalOf('first');
  const store = openStore(file);
  onTestFinished(store.close);
  const note = () => store.feed({ type: 'noted', unit: null, text: 'mine' });
  note();

  meddle(file);

  expect(note).toThrow(/moved or replaced, so nothing was changed/);
});

/** A journal long enough for its store to have saved a snapshot, with one entry past that. */
function longJournal() {
  const file = journalOf('first');
  const journal = openJournal(file, replayJournal(file).size);
  const lines = Array.from({ length: 2000 }, (_, place) => entry(`line ${place}`).events[0]);
  journal.append({ at: 2, cause: 'early', events: [{ type: 'base-set', sha: 'b'.repeat(40) }, ...lines] });
  journal.close();
  openStore(file).close();
  append(file, 'last');
  return file;
}

test('a snapshot spares the entries before it, and gives the same run, lines and causes', () => {
  const file = longJournal();
  const opened = () => {
    const store = openStore(file);
    store.close();
    return [store.run, store.lines, store.hasDone('early')];
  };
  expect(textsIn(file)).toEqual(['last']);
  const quick = opened();

  rmSync(`${file}.snapshot`);

  expect(textsIn(file)).toHaveLength(3);
  expect(quick).toEqual(opened());
  expect(quick[2]).toBe(true);
});

test('a snapshot hides no damage to the journal, and a damaged one is passed over', () => {
  const file = longJournal();
  const spoil = (name, from, to) =>
    writeFileSync(name, readFileSync(name, 'latin1').replace(from, to), 'latin1');
  const whole = readFileSync(file);

  spoil(file, 'line 7', 'line 8');
  expect(() => replayJournal(file)).toThrow('damaged at line 4');

  writeFileSync(file, whole);
  spoil(`${file}.snapshot`, 'b'.repeat(40), 'c'.repeat(40));
  expect(replayJournal(file).run.baseSha).toBe('b'.repeat(40));
});
