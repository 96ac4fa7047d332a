import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { fleetText } from '../../src/cli/wording/fleet.ts';
import { reportMarkdown } from '../../src/cli/wording/report.ts';
import { table } from '../../src/cli/wording/table.ts';
import { unitText } from '../../src/cli/wording/unit.ts';
import { fleetWith, UNKNOWN, unitWith } from './views.ts';

const HOSTILE = 'ok\x1b[2J\x1b]0;title\x07\nother  merged';

test('columns line up behind wide characters', () => {
  const lines = table([
    ['한글 제목', 'x'],
    ['🚀', 'x'],
    ['e\u0301', 'x'],
    ['plain', 'x'],
  ]);
  expect(lines.map((line) => stringWidth(line))).toEqual([12, 12, 12, 12]);
});

test('a row is cut to the terminal, wide characters too', () => {
  const [line] = table([['unit', '한'.repeat(100)]], 60);
  expect(stringWidth(line)).toBeLessThanOrEqual(60);
  expect(line).toMatch(/한…$/);
});

test('status begins with what needs a person, and the command for it', () => {
  const text = fleetText(
    fleetWith({
      units: [unitWith({ state: 'built', headSha: '887087c'.padEnd(40, '0') })],
      attention: [{ kind: 'approval', unit: 'retry', text: 'waits for your verdict' }],
    }),
    0,
  );
  expect(text).toMatch(/retry: waits for your verdict\n +panefleet approve retry --sha 887087c.*\n\nUNIT/);
});

test("an agent's text cannot draw on the terminal or pose as a row", () => {
  const unit = unitWith({ title: HOSTILE, note: HOSTILE, summary: HOSTILE, findings: [HOSTILE] });
  const pane = {
    id: '%1',
    unit: 'retry',
    reason: HOSTILE,
    since: 0,
    dialog: { question: HOSTILE, options: [HOSTILE] },
  };
  const view = fleetWith({
    units: [unit],
    panes: [pane],
    attention: [{ kind: 'question', unit: 'retry', text: HOSTILE }],
  });
  for (const text of [fleetText(view, 0), unitText(unit, view, 0)]) {
    expect(text).toContain('ok other merged');
    expect(text).not.toContain('\x1b');
    expect(text).not.toMatch(/^\s*other/m);
  }
});

function reportOn(unit) {
  const wasted = { attempts: 0, minutes: 0, usage: UNKNOWN };
  const totals = {
    states: { queued: 1 },
    attempts: 0,
    minutes: 0,
    usage: UNKNOWN,
    wasted,
    unitsPerHour: null,
    medianDoneToVerifiedMs: null,
  };
  const digest = { since: 0, finished: [], waiting: [], refusals: [], lost: [], usage: unit.usage };
  return reportMarkdown(
    {
      run: fleetWith().run,
      units: [{ ...unit, minutes: 0, wasted }],
      totals,
      digest,
      hours: { stages: [], advice: null },
    },
    0,
  );
}

test("the report keeps an agent's Markdown as text", () => {
  const report = reportOn(
    unitWith({
      summary: '![x](http://example.com/x) <img src=x>\n## other: merged',
      findings: ['# Heading'],
    }),
  );
  expect(report).toContain(String.raw`!\[x\](http://example.com/x) \<img src=x> ## other: merged`);
  expect(report).toContain(String.raw`  - \# Heading`);
});

test('an unknown cost is never shown as zero', () => {
  expect(reportOn(unitWith())).toContain('| unknown | unknown |');
  expect(reportOn(unitWith({ usage: { tokens: 1234567, usd: 0 } }))).toContain('| 1,234,567 | $0.00 |');
});
