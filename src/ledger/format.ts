import { oneLine } from '../core/text.ts';
import { formatCap } from './cap.ts';
import { parseEntry, RUN_LEVEL } from './entry.ts';
import type { Header } from './header.ts';
import { asText } from './markup.ts';

export type LedgerEntry = { at: number; unit: string | null; text: string };

export function formatHeader(header: Header): string {
  const { WIP, ...texts } = labelledFields(header);
  const written = Object.entries(texts).map(([key, value]) => `${key}: ${asValue(value ?? '') || '-'}`);
  return [...written, `WIP: ${WIP ?? '-'}`].join(' · ');
}

/** A header's fields under the names, and in the order, in which they are written. */
export const labelledFields = ({ run, coordinator, base, forkPoint, t0, source, wip }: Header) => ({
  RUN: run,
  COORDINATOR: coordinator,
  BASE: base,
  FORK_POINT: forkPoint,
  T0: t0,
  SOURCE: source,
  WIP: wip && formatCap(wip),
});

/** Without the marks that would end the value, or hide the fields after it. */
function asValue(text: string): string {
  const line = oneLine(text, 500);
  const isBalanced = !/[()]/.test(line.replace(/\([^()]*\)/g, ''));
  const closed = isBalanced ? line : oneLine(line.replace(/[()]/g, ''));
  return closed.replace(/[·•∙|;]|~~|<!--|(?<=^| )[-–—/](?= )/g, ',');
}

/** One line that reads back with the same unit, whatever the text. */
export function formatEntry({ at, unit, text }: LedgerEntry): string {
  const time = `${new Date(at).toISOString().slice(11, 16)}Z`;
  const said = oneLine(text, Number.POSITIVE_INFINITY);
  const line = (label: string | null) =>
    `${time} · ${label === null ? '' : `${label} · `}${asText(said)}`.trimEnd();
  const plain = line(unit);
  const read = parseEntry(plain);
  if (read.unit === unit && read.text === said) return plain;
  return line(unit === null ? RUN_LEVEL : `\`${oneLine(unit)}\``);
}

export const dayOf = (at: number): string => new Date(at).toISOString().slice(0, 10);

/** The lines for entries that follow the heading of `day`, with a new heading wherever the UTC day changes. */
export function formatEntries(entries: LedgerEntry[], day: string | null): string[] {
  return entries.flatMap((entry, index) => {
    const previous = entries[index - 1];
    const today = dayOf(entry.at);
    return today === (previous ? dayOf(previous.at) : day)
      ? formatEntry(entry)
      : ['', `## ${today}`, formatEntry(entry)];
  });
}

export const lineEndingOf = (ledger: string): string => /\r?\n/.exec(ledger)?.[0] ?? '\n';
