import { asWritten } from './markup.ts';

export type Entry = { time: string; unit: string | null; text: string };

/** Put where the unit goes, when the text of a run-level entry would otherwise read as a unit. */
export const RUN_LEVEL = '(run)';

const BULLET = String.raw`(?:>\s*)*(?:(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?)?`;
// Agents write an x for a digit that they do not know.
const CLOCK = String.raw`~?(?:\d{4}-\d\d-\d\d[T ])?[\dx]{1,2}:[\dx]{2}(?::[\dx]{2}(?:\.\d+)?)?`;
const ZONE = String.raw`Z| ?UTC|[+-]\d\d:?\d\d| ?[AP]M`;
const START = new RegExp(
  String.raw`^${BULLET}[*\`[]{0,3}(${CLOCK}(${ZONE})?)[*\`\]]{0,3}(?:\s*([·•∙|\t]|[—–]|--?(?=\s))|:?\s|$)`,
  'i',
);
const UNIT = /^(?:\*\*|\[)?(`?)([\w.-]{1,64}|#\d+)\1(?:\*\*|\])?$/;
const NO_UNIT = /^(?:\(run\)|run-level|[-–—])$/i;

/** A time alone may open a sentence; with a zone or a separator it opens an entry. */
export function startsEntry(line: string): boolean {
  const match = START.exec(line);
  return match !== null && (match[2] ?? match[3]) !== undefined;
}

/** Reads a line for which `startsEntry` holds. */
export function parseEntry(line: string): Entry {
  const [opening = '', time = '', , mark = '·'] = START.exec(line) ?? [];
  const rest = asWritten(line.slice(opening.length).trim());
  const separator = mark.startsWith('-') ? ` ${mark} ` : mark;
  const end = rest.indexOf(separator);
  const first = end < 0 ? '' : rest.slice(0, end).trim();
  const text = rest.slice(end + separator.length).trim();
  if (NO_UNIT.test(first)) return { time, unit: null, text };
  const unit = UNIT.exec(first)?.[2];
  return unit === undefined ? { time, unit: null, text: rest } : { time, unit, text };
}
