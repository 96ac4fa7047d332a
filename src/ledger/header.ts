import { badInput } from '../core/problem.ts';
import type { Cap } from '../core/records.ts';
import { oneLine } from '../core/text.ts';
import { capOf, formatCap, scanCap } from './cap.ts';
import { type Field, fieldsOf, fieldValue } from './fields.ts';
import { blanked, type Line, linesOf } from './lines.ts';

export type Header = {
  run: string;
  coordinator: string | null;
  base: string | null;
  forkPoint: string | null;
  t0: string | null;
  source: string | null;
  wip: Cap | null;
};

/** The header's lines. `text` has comments and struck-out words blanked, and lies at `start` of the ledger. */
export type HeaderBlock = { text: string; start: number; firstLine: number; run: string; fields: Field[] };

const MOST_HEADER_CHARACTERS = 32_768;
const LIST_FIELD = /^\s*[-*+]\s+[*_`]*\w[\w ]*[*_`]*:/;
const EXAMPLE = 'WIP: builders=3 reviewers=1';

/** Reads no further than the header. `name` is what errors call the ledger. */
export function parseHeader(ledger: string, name = 'The ledger'): Header {
  const block = requireHeader(ledger, name);
  const value = (key: string) => {
    const field = block.fields.find((candidate) => candidate.name === key);
    return field ? fieldValue(block.text, field) : null;
  };
  return {
    run: block.run,
    coordinator: value('coordinator'),
    base: value('base'),
    forkPoint: value('forkPoint'),
    t0: value('t0'),
    source: value('source'),
    wip: wipOf(block, name),
  };
}

export function requireHeader(ledger: string, name: string): HeaderBlock {
  const block = findHeader(ledger);
  if (block) return block;
  throw badInput(
    `${name}, line 1: no header, that is, no block with RUN and another field.\n` +
      `Begin the file with a line such as: RUN: my-run · ${EXAMPLE}`,
  );
}

/** The first block with RUN and another field. */
export function findHeader(ledger: string): HeaderBlock | null {
  for (const [first, last] of blocksOf(ledger)) {
    const written = ledger.slice(first.start, last.start + last.text.length);
    if (written.length > MOST_HEADER_CHARACTERS || !/run/i.test(written)) continue;
    const text = written.replace(/<!--.*?-->|~~.*?~~|\ufeff/g, blanked);
    const fields = fieldsOf(text);
    const runs = fields.filter(({ name }) => name === 'run');
    // A title may name the run too, in words of its own.
    const key = (first.kind === 'heading' && runs[1]) || runs[0];
    const run = key && fieldValue(text, key);
    if (!run || !fields.some((field) => field.name !== 'run')) continue;
    const isProse = !key.isPlain && run.includes(' ') && !fields.some(({ name }) => name === 'wip');
    if (!isProse) return { text, start: first.start, firstLine: first.number, run, fields };
  }
  return null;
}

/** The first and last line of each run of text. Whatever hangs on an entry belongs to that entry. */
function* blocksOf(ledger: string): Generator<[Line, Line]> {
  let block: [Line, Line] | null = null;
  let inEntry = false;
  let afterGap = false;
  for (const line of linesOf(ledger)) {
    inEntry = line.kind === 'entry' || (inEntry && line.kind === 'text');
    const isLooseList = block && LIST_FIELD.test(block[1].text) && LIST_FIELD.test(line.text);
    const isComment = line.kind === 'other' && line.text.includes('<!--');
    if (block && line.kind === 'text' && (!afterGap || isLooseList)) block[1] = line;
    else if (line.kind !== 'blank' && !isComment) {
      if (block) yield block;
      block = line.kind === 'heading' || (line.kind === 'text' && !inEntry) ? [line, line] : null;
    }
    if (!isComment) afterGap = line.kind === 'blank';
  }
  if (block) yield block;
}

function wipOf({ text, fields, firstLine }: HeaderBlock, name: string): Cap | null {
  let found: Cap | null = null;
  for (const field of fields.filter((candidate) => candidate.name === 'wip')) {
    const value = text.slice(field.start, field.end);
    const { parts, start, end } = scanCap(value);
    if (parts?.length === 0) continue;
    const line = firstLine + text.slice(0, field.start).split(/\r\n?|\n/).length - 1;
    const refuse = (fault: string) =>
      badInput(
        `${name}, line ${line}: the cap "${oneLine(value.slice(start, end), 80)}" ${fault}.\n` +
          `Give it once, in whole numbers: "${EXAMPLE}", or "WIP: 4" for all panes together.`,
      );
    if (!parts) throw refuse('is unreadable');
    const cap = capOf(parts);
    if (!cap) throw refuse('is ambiguous');
    if (found && formatCap(found) !== formatCap(cap))
      throw refuse(`is ambiguous after "${formatCap(found)}"`);
    found = cap;
  }
  return found;
}
