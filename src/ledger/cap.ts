import type { Cap } from '../core/records.ts';
import { blanked } from './lines.ts';

export const CAP_PARTS = ['builders', 'reviewers', 'total'] as const;

/** One number of a WIP field. `start` and `end` span the whole part, and `digits` is where its number begins. */
type CapPart = { name: keyof Cap; count: string; start: number; end: number; digits: number };

/** A WIP field's value. It spans `start` to `end` without the notes after it; `parts` is `null` if it is unreadable. */
type CapText = { start: number; end: number; parts: CapPart[] | null };

const NAME = 'builders?|reviewers?|total|panes?|workers?|agents?';
const AT_MOST = String.raw`(?:(?:≤|<=|max(?:imum)?|at most|up to)\s*[:=]?\s*)?`;
const COUNT = String.raw`(\d{1,6})(?!\w|\.\d)`;
const NAMED = String.raw`(${NAME})\s*(?:[:=]\s*)?${AT_MOST}${COUNT}`;
const COUNTED = String.raw`${AT_MOST}${COUNT}(?:[ \t]*(${NAME})\b(?!\s*[:=≤])|[ \t]*max\b)?`;
const PART = new RegExp(`${NAMED}|${COUNTED}`, 'dgi');
const FILLER = /^(?:[\s,;+&/·•∙|(){}[\]>\\]|\band\b|[-–—](?=\s)|\.(?!\d))*$/i;
/** Words such as `until Friday`, which cannot be a part that was mistyped. */
const REMARK = /^[,;.]?\s(?!(?:or|to)\b)[^\d=:≤]*$/;
const PIECE = /(?:(?!\s[-–—]+\s)[^·•∙|\r\n])+/g;
const CONTINUES = new RegExp(
  String.raw`^[\s>+-]*(?:(?:${NAME})\s*[:=≤<\d]|(?:builders|reviewers)\s*$|\d+\s*(?:(?:builders?|reviewers?)[\s,.]*(?:$|\d)|$))`,
  'i',
);

export const formatCap = (cap: Cap): string =>
  cap.builders === null && cap.reviewers === null
    ? String(cap.total ?? '-')
    : CAP_PARTS.flatMap((name) => (cap[name] === null ? [] : `${name}=${cap[name]}`)).join(' ');

/** Finds the numbers in all that follows a WIP key. */
export function scanCap(value: string): CapText {
  const text = value
    .replace(/[*`"'“”]|__/g, blanked)
    .replace(/\(([^()]*)\)/g, (note, inside) => (isBreakdown(inside) ? note : blanked(note)))
    .replace(/(?<=\s)(?:#|\/\/|<-|←).*/g, blanked);
  const pieces = [...text.matchAll(PIECE)].filter(([piece]) => /[^\s>–—-]/.test(piece));
  let end = 0;
  for (const { 0: piece, index } of pieces) {
    const isFirst = end === 0 && !/[\r\n·•∙|]/.test(text.slice(0, index));
    if (!isFirst && !CONTINUES.test(piece)) break;
    end = index + piece.trimEnd().length;
  }
  const written = text.slice(0, end);
  return { start: Math.max(0, written.search(/\S/)), end, parts: partsOf(written) };
}

/** The cap that the parts give together, or `null` when they disagree. */
export function capOf(parts: CapPart[]): Cap | null {
  const cap: Cap = { builders: null, reviewers: null, total: null };
  for (const { name, count } of parts) {
    if (cap[name] !== null && cap[name] !== Number(count)) return null;
    cap[name] = Number(count);
  }
  return cap;
}

/** `4 (3 builders, 1 reviewer)` says more of the cap; `4 (raised from 3)` is a note. */
const isBreakdown = (inside: string): boolean => /builder|reviewer/i.test(inside) && partsOf(inside) !== null;

function partsOf(text: string): CapPart[] | null {
  const parts: CapPart[] = [];
  for (const match of text.matchAll(PART)) {
    const word = (match[1] ?? match[4])?.toLowerCase();
    const previous = parts.at(-1);
    // A number with no name is the total only when it comes first: `3/1` and `builders=1,5` are guesses.
    if (!FILLER.test(text.slice(previous?.end ?? 0, match.index)) || (previous && !word)) return null;
    parts.push({
      name: CAP_PARTS.find((name) => word && name.startsWith(word)) ?? 'total',
      count: match[2] ?? match[3] ?? '',
      start: match.index,
      end: match.index + match[0].length,
      digits: (match.indices?.[2] ?? match.indices?.[3])?.[0] ?? 0,
    });
  }
  const rest = text.slice(parts.at(-1)?.end ?? 0);
  const namesBoth = ['builders', 'reviewers'].every((pool) => parts.some(({ name }) => name === pool));
  return FILLER.test(rest) || (namesBoth && REMARK.test(rest)) ? parts : null;
}
