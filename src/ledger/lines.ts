import { startsEntry } from './entry.ts';

export type Line = {
  kind: 'blank' | 'heading' | 'entry' | 'text' | 'other';
  text: string;
  /** From 1. */
  number: number;
  /** Where the line begins in the ledger's text. */
  start: number;
};

const RULE = /^\s*(?:```|~~~|[-=*_+]{3,}\s*$)[^`]*$/;
const TABLE_RULE = /^\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?\s*)?$/;

/** A ledger's lines by kind, one at a time. Fences, rules, table bodies and comments are `other`. */
export function* linesOf(ledger: string): Generator<Line> {
  let number = 0;
  let inComment = false;
  let inTable = false;
  const nextLine = /([^\r\n]*)(?:\r\n?|\n|$)/y;
  while (nextLine.lastIndex < ledger.length) {
    const start = nextLine.lastIndex;
    const text = nextLine.exec(ledger)?.[1] ?? '';
    const trimmed = text.trim();
    inComment ||= trimmed.startsWith('<!--');
    inTable = trimmed.includes('|') && (inTable || (trimmed.length < 2000 && TABLE_RULE.test(trimmed)));
    yield { kind: inComment || inTable ? 'other' : kindOf(trimmed), text, number: ++number, start };
    inComment &&= !text.includes('-->');
  }
}

function kindOf(trimmed: string): Line['kind'] {
  if (trimmed === '' || trimmed === '>') return 'blank';
  if (startsEntry(trimmed)) return 'entry';
  if (/^#+\s/.test(trimmed)) return 'heading';
  return RULE.test(trimmed) ? 'other' : 'text';
}

/** Spaces in place of a text, so that every position around it stays the same. */
export const blanked = (text: string): string => text.replace(/[^\r\n]/g, ' ');
