import type { Dialog } from '../model/state.ts';
import { fit, type Line, span } from '../text/line.ts';
import { wrap } from '../text/wrap.ts';

/** The keys, in two columns where there is room. */
export function helpRows(table: Extract<Dialog, { kind: 'help' }>['groups'], width: number): Line[] {
  const columnWidth = width > 140 ? (width >> 1) - 2 : width;
  const groups = table.map(({ title, bindings }) => {
    const rows = bindings.flatMap(({ keys, help }) =>
      wrap([span(keys.join(' ').padEnd(KEYS_WIDTH), 'accent bold'), span(help)], columnWidth, KEYS_WIDTH),
    );
    return [[span(title, 'bold')], ...rows, []];
  });
  if (columnWidth === width) return groups.flat().slice(0, -1);

  const half = groups.flat().length / 2;
  const left: Line[] = [];
  const right: Line[] = [];
  for (const group of groups)
    (right.length === 0 && left.length + group.length / 2 <= half ? left : right).push(...group);
  return Array.from({ length: Math.max(left.length, right.length) - 1 }, (_, row) => [
    ...fit(left[row] ?? [], columnWidth + 4),
    ...(right[row] ?? []),
  ]);
}

const KEYS_WIDTH = 15;
