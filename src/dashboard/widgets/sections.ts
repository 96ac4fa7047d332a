import type { Size } from '../model/page.ts';
import { type Line, slice, span } from '../text/line.ts';

/** Rows under a rule with a label. With `end`, it is the last rows that are kept where not all fit. */
export type Section = { label: string; rows: Line[]; keep?: 'end' };

/** Shares a height fairly: a short section is whole, and the long ones split what is left. */
export function sections(all: Section[], width: number, height: number): Line[] {
  const shown = all.filter(({ rows }) => rows.length > 0).slice(0, Math.max(0, height >> 1));
  const shares = new Map<Section, number>();
  let left = height - shown.length;
  for (const section of shown.toSorted((a, b) => a.rows.length - b.rows.length)) {
    const share = Math.min(section.rows.length, Math.floor(left / (shown.length - shares.size)));
    shares.set(section, share);
    left -= share;
  }
  return shown.flatMap((section) => {
    const { label, rows, keep } = section;
    const share = shares.get(section) ?? 1;
    const more = rows.length - share;
    if (keep) return [rule(label, width), ...rows.slice(-share)];
    return [rule(label, width, more > 0 ? 'more' : ''), ...rows.slice(0, share)];
  });
}

/** Like `sections`, but the `first` take what they need, short of `spared` rows. */
export function sectionsAfter(
  first: Section[],
  rest: Section[],
  spared: number,
  { width, height }: Size,
): Line[] {
  const rows = sections(first, width, height - (rest.some((each) => each.rows.length > 0) ? spared : 0));
  return [...rows, ...sections(rest, width, height - rows.length)];
}

export const clipped = (rows: Line[], most: number, width: number): Line[] =>
  rows.length <= most
    ? rows
    : [...rows.slice(0, most - 1), [...slice(rows[most - 1] ?? [], 0, width - 2), span(' …', 'dim')]];

export function rule(label: string, width: number, end = ''): Line {
  const tail = end && ` ${end} ▾`;
  return [span((label && `┄ ${label} `).padEnd(width - tail.length, '┄') + tail, 'dim')];
}
