import { plainText } from '../core/text.ts';
import { type Entry, parseEntry } from './entry.ts';
import { type Header, parseHeader } from './header.ts';
import { linesOf } from './lines.ts';

export type Ledger = { header: Header; entries: Entry[] };

/** `name` is what errors call the ledger. */
export function parseLedger(ledger: string, name?: string): Ledger {
  const header = parseHeader(ledger, name);
  const written: string[] = [];
  let inEntry = false;
  for (const { kind, text } of linesOf(plainText(ledger))) {
    const previous = written.at(-1) ?? '';
    // A wrapped line is indented, or has a separator at the break. Any other line is the person's prose.
    const wraps: boolean = inEntry && kind === 'text' && (/^[\s·]/.test(text) || previous.endsWith('·'));
    if (kind === 'entry') written.push(text.trim());
    else if (wraps) written[written.length - 1] = `${previous} ${text.trim()}`;
    inEntry = kind === 'entry' || wraps;
  }
  return { header, entries: written.map(parseEntry) };
}
