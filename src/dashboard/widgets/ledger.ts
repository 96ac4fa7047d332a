import { basename } from 'node:path';
import { oneLine } from '../../core/text.ts';
import { parseEntry, startsEntry } from '../../ledger/entry.ts';
import { signed } from '../model/fleets.ts';
import { rememberLast } from '../model/remember.ts';
import type { Document } from '../model/scroll.ts';
import type { State } from '../model/state.ts';
import { type Line, span } from '../text/line.ts';
import { expandTabs } from '../text/wrap.ts';
import type { Widget } from './widget.ts';

export const ledgerTail: Widget = (state, { width, height }) => ({
  title: [span('Ledger', 'bold', { kind: 'tab', tab: 'ledger' })],
  corner: [span(oneLine(signed(state, basename(state.fleet?.run.ledger ?? ''))), 'dim')],
  rows: state.ledgerTail.slice(-height).map((line) => ledgerLine(line.slice(0, 2 * width))),
});

export function ledgerDocument({ ledger }: State): Document {
  const lines = ledger.unit ? linesAbout(ledger.lines, ledger.unit) : ledger.lines;
  const text = (index: number): string => lines[index] ?? '';
  return { count: lines.length, text, at: (index) => [ledgerLine(text(index))], indent: 9 };
}

const linesAbout = rememberLast((lines: string[], unit: string) =>
  lines.filter((line) => line.includes(unit) && startsEntry(line) && parseEntry(line).unit === unit),
);

const ENTRY = /^(\d\d:\d\dZ · )(?:([^ ]+)( · ))?(.*)$/;
const TONES: [RegExp, string][] = [
  [/^(INCIDENT|rejected|stopped)|\bfailed\b/, 'bad'],
  [/^(parked|held|asks)/i, 'warn'],
  [/^[A-Z_]+=t\b/, 'good'],
];

function ledgerLine(text: string): Line {
  const [, time, unit = '', dot = '', rest = ''] = ENTRY.exec(text) ?? [];
  if (!time) return [span(expandTabs(text), /^(#|RUN\b)/.test(text) ? 'bold' : '')];
  const tone = TONES.find(([pattern]) => pattern.test(rest))?.[1];
  return [span(time, 'dim'), span(unit, 'accent'), span(dot, 'dim'), span(rest, tone)];
}
