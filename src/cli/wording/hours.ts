import type { Hours } from '../../core/queue/view-types.ts';
import { exactly } from './figures.ts';

/** The blocks of the report that say where the time went. */
export function hoursBlocks(
  { stages, advice }: Hours,
  table: (head: string[], rows: string[][]) => string,
): string[] {
  const total = stages.reduce((sum, { ms }) => sum + ms, 0);
  if (total === 0) return [];
  const rows = stages.map(({ label, ms }) => [
    label.replace(/^./, (first) => first.toUpperCase()),
    exactly(ms),
    `${Math.round((100 * ms) / total)}%`,
  ]);
  return [
    '## Where the time went',
    table(['Stage', 'Time, summed over units', 'Share'], rows),
    advice?.text ?? 'No wait is long enough for a setting to help much.',
  ];
}
