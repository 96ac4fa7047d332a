import fc from 'fast-check';
import { expect, test } from 'vitest';
import { oneLine } from '../../src/core/text.ts';
import { formatEntries, formatHeader } from '../../src/ledger/format.ts';
import { parseHeader } from '../../src/ledger/header.ts';
import { parseLedger } from '../../src/ledger/parse.ts';
import { readLedger } from '../../src/ledger/read.ts';
import { withCap } from '../../src/ledger/with-cap.ts';

const cap = (builders, reviewers, total = null) => ({ builders, reviewers, total });
const HEADER = {
  run: 'r',
  coordinator: null,
  base: null,
  forkPoint: null,
  t0: null,
  source: null,
  wip: cap(2, 1),
};

const FORMS = [
  'RUN: r-1 · BASE: r/base · WIP: builders=2 reviewers=1',
  '\ufeffRun: r-1 | Base: r/base | Wip: Reviewers = 1 Builders = 2\r\n',
  '`RUN r-1 · BASE=r/base · SOURCE · STAGE: RUN · WIP builders=2 reviewers=1`',
  'run r-1 · base r/base · wip builders 2 reviewers 1',
  'RUN: r-1 BASE: r/base WIP: builders=2 reviewers=1',
  'RUN=r-1 BASE=r/base WIP=builders=2,reviewers=1',
  'RUN r-1 BASE r/base WIP 2 builders, 1 reviewer',
  'run: r-1, base: r/base, wip: 2 builders + 1 reviewer',
  'RUN: r-1; BASE: r/base; WIP: builders≤2; reviewers≤1',
  'RUN: r-1 — BASE: r/base — WIP: builders=2 reviewers=1 — until Friday',
  'RUN: r-1\tBASE: r/base\tWIP:\u00a0builders=2\u00a0reviewers=1',
  'RUN: r-1 • BASE: r/base • WIP: builders=2 • reviewers=1 • NOTE: builders=9',
  'RUN: r-1 · BASE:\nr/base · WIP: builders=2\nreviewers=1\nKeep 3 in reserve.',
  '* **RUN**: `r-1`\n* **BASE**: `r/base` (from main)\n* **WIP**: `builders=2` `reviewers=1` (was builders=5)',
  '- RUN: r-1\n\n- BASE: r/base\n\n- WIP:\n  - builders: 2\n  - reviewers: 1\n',
  '---\nrun: "r-1"\nbase: r/base\nwip:\n  builders: 2 # one a core\n  reviewers: 1\n---\n',
  '> **RUN:** r-1  \n> **BASE:** r/base  \n> **WIP:** builders=2 reviewers=1.',
  '# Run: the big one\nRUN: r-1 · BASE: r/base · WIP: builders=2 reviewers=1',
  '## RUN: r-1 · BASE: r/base · WIP: ~~builders=9~~ builders=2 reviewers=1',
  'Run the tests first.\nSource: the wiki\n\n```text\nRUN: r-1 · BASE: r/base · WIP: builders=2 reviewers=1\n```',
  '<!-- RUN: old · WIP: 9 -->\nRUN: r-1 · BASE: r/base · WIP: builders=2 reviewers=1\n\nRUN: later · WIP: 9',
  '| run | base | wip |\n|---|---|---|\n| a | b | 9 |\n\nRUN: r-1 · BASE: r/base · WIP (builders=2, reviewers=1)',
  'RUN: r-1 · BASE: r/base · SOURCE: label WIP: 9 (RUN: x · WIP: 8) · WIP: builders=2 reviewers=1\n09:00Z · u · WIP: 7',
  'RUN: r-1\rBASE: r/base\rWIP: builders=2 reviewers=1\r',
];

test.each(FORMS)('reads and rewrites %j', (text) => {
  const header = parseHeader(text);
  expect(header).toMatchObject({ run: 'r-1', base: 'r/base', wip: cap(2, 1) });
  expect(withCap(text, cap(47, 1)).replace('47', '2')).toBe(text);
  for (const wip of [cap(47, 0), cap(null, null, 5), cap(1, null), cap(1, 2, 3)]) {
    expect(parseHeader(withCap(text, wip))).toEqual({ ...header, wip });
  }
});

test.each([
  ['WIP: 4', cap(null, null, 4)],
  ['WIP≤4', cap(null, null, 4)],
  ['WIP <= 4 panes', cap(null, null, 4)],
  ['WIP cap: max 0', cap(null, null, 0)],
  ['WIP: 4 (3 builders, 1 reviewer)', cap(3, 1, 4)],
  ['WIP: builders=3', cap(3, null)],
  ['WIP: 4 · WIP: 4', cap(null, null, 4)],
  ['WIP: builders=3 reviewers=1 until Friday', cap(3, 1)],
  ['WIP: -', null],
  ['WIP: · T0: now', null],
  ['SOURCE: issues labelled WIP', null],
])('the cap of %j', (field, wip) => {
  const text = `RUN: r · ${field}`;
  expect(parseHeader(text).wip).toEqual(wip);
  expect(parseHeader(withCap(text, cap(7, 8))).wip).toEqual(cap(7, 8));
});

test.each(
  '-1|builders=-1|2.5|builders=1,5|three|builders=many reviewers=1|3/1|3-4|3 - 4|3 or 4|builders=3 reviewers=1 or two|3 4|1e3|builders=|buildrs=3|builders=3 reviwers=1|builders=3 · reviewers=two|builders=3 builders=4|3 · WIP: 4|99999999999999999999'.split(
    '|',
  ),
)('refuses the cap %j, naming its line, and can mend it', (value) => {
  const text = `# Title\n\nRUN: r ·\nWIP: ${value} · BASE: b\n`;
  expect(() => parseHeader(text, 'a.md')).toThrow(
    expect.objectContaining({ status: 2, message: expect.stringMatching(/^a\.md, line 4: the cap/) }),
  );
  expect(parseHeader(withCap(text, cap(3, 1)))).toMatchObject({ base: 'b', wip: cap(3, 1) });
});

test.each([
  '',
  'RUN: alone',
  'Run: npm test\nSource: the wiki',
  '09:00Z · RUN: r · WIP: 9',
  '09:00Z · u · wrapped\nRUN: r · WIP: 9',
])('finds no header in %j', (text) => expect(() => parseHeader(text)).toThrow('no header'));

test.each([
  ['RUN: r | BASE: b\r\n\r\nnote', 'RUN: r | BASE: b | WIP: 4\r\n\r\nnote'],
  ['`RUN r · BASE b`\n', '`RUN r · BASE b · WIP: 4`\n'],
  ['- RUN: r\r\n- BASE: b\r\n', '- RUN: r\r\n- BASE: b\r\n- WIP: 4\r\n'],
])('writes a cap into %j in its own style', (before, after) =>
  expect(withCap(before, cap(null, null, 4))).toBe(after),
);

test.each([
  ['- **09:05Z** · `u-1` · a · b', '09:05Z', 'u-1', 'a · b'],
  ['09:05Z · u-1 · \x1b[31ma', '09:05Z', 'u-1', 'a'],
  ['9:05 | u.1 | a', '9:05', 'u.1', 'a'],
  ['[2027-01-05T09:05:00Z] - u-1 - a-b', '2027-01-05T09:05:00Z', 'u-1', 'a-b'],
  ['1x:xxZ · u-1 · a\n  wrapped\nA note.', '1x:xxZ', 'u-1', 'a wrapped'],
  ['09:05Z · two words · a', '09:05Z', null, 'two words · a'],
  ['09:05Z · paused\n09:30 is when we met', '09:05Z', null, 'paused'],
])('reads the entry %j', (line, time, unit, text) => {
  expect(parseLedger(`RUN: r · WIP: 1\n\n${line}`).entries).toEqual([{ time, unit, text }]);
});

test('a heading opens each UTC day', () => {
  const entries = ['05T23:58', '05T23:59', '06T00:00'].map((time) => ({
    at: Date.parse(`2027-01-${time}Z`),
    unit: 'u',
    text: 'a',
  }));
  expect(formatEntries(entries, '2027-01-05')).toEqual([
    '23:58Z · u · a',
    '23:59Z · u · a',
    '',
    '## 2027-01-06',
    '00:00Z · u · a',
  ]);
});

test('the template parses', () => {
  expect(readLedger('ledgers/TEMPLATE.md')).toMatchObject({
    header: { run: 'my-run', wip: cap(3, 1) },
    entries: [],
  });
});

const marks = fc.constantFrom(
  ...FORMS,
  ...'\n·|`-()*',
  ' · ',
  '\n\n',
  'WIP: 9',
  ' WIP 9',
  '(run)',
  '<!--',
  '-->',
  '~~',
  '\x1b[2J',
  '09:00Z',
  'u',
);
const hostile = fc
  .array(fc.oneof(marks, fc.string({ unit: 'binary', maxLength: 4 })), { maxLength: 8 })
  .map((parts) => parts.join(''));
const id = fc.oneof(
  fc.stringMatching(/^[\w.-]{1,64}$/),
  fc.constantFrom('-', 'run', 'RUN', 'WIP', 'run-level', '__a__'),
);
const entry = fc.record({ at: fc.integer({ min: 0, max: 4e12 }), unit: fc.option(id), text: hostile });
const anyCap = fc
  .tuple(fc.nat(999), fc.option(fc.nat(99)), fc.option(fc.nat(99)))
  .map((parts) => cap(...parts));

test('entries read back as written, and never as a header', () => {
  fc.assert(
    fc.property(fc.array(entry), (entries) => {
      const body = formatEntries(entries, null).join('\n');
      const read = parseLedger(`${formatHeader(HEADER)}\n${body}`);
      expect(read.header).toEqual(HEADER);
      expect(read.entries).toMatchObject(entries.map(({ unit, text }) => ({ unit, text: oneLine(text) })));
      expect(() => parseHeader(body)).toThrow('no header');
    }),
    { numRuns: 300 },
  );
});

test('no source changes the run, the base or the cap of a header', () => {
  fc.assert(
    fc.property(
      id.filter((run) => run !== '-'),
      hostile,
      anyCap,
      (run, source, wip) => {
        const header = { run, base: `${run}/integration`, wip };
        expect(parseHeader(formatHeader({ ...HEADER, ...header, source }))).toMatchObject(header);
      },
    ),
    { numRuns: 1000 },
  );
});

test('any text is read, or refused as bad input', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      try {
        parseLedger(text);
      } catch (error) {
        expect(error).toMatchObject({ status: 2, message: expect.stringMatching(/line \d/) });
      }
    }),
    { numRuns: 500 },
  );
});
