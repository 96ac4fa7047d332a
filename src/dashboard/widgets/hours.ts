import type { Hours } from '../../core/queue/view-types.ts';
import { fit, gap, type Line, span } from '../text/line.ts';
import { paragraph } from '../text/wrap.ts';
import { elapsed } from './marks.ts';
import { clipped } from './sections.ts';
import type { Widget } from './widget.ts';

/** Where the units' time went, longest first, and the setting that would help most. */
export const hoursPanel: Widget = ({ timeline }, { width, height }) => {
  const hours = timeline?.hours;
  const title = [span('Where the time went', 'bold')];
  if (!hours) return { title, rows: [] };
  const advice = clipped(adviceRows(hours, width), Math.max(1, height - 1), width);
  const stages = hours.stages.toSorted((a, b) => b.ms - a.ms);
  const shown = stages.slice(0, height - advice.length);
  const total = stages.reduce((sum, { ms }) => sum + ms, 0);
  const labelWidth = Math.min(width - 9, Math.max(...shown.map(({ label }) => label.length)));
  const room = Math.min(60, width - labelWidth - 14);
  const rows = shown.map(({ label, waits, ms }): Line => {
    const cells = Math.max(1, Math.round((room * ms) / (stages[0]?.ms || 1)));
    const figures = `${elapsed(ms < 3_600_000 ? Math.round(ms / 1000) : Math.round(ms / 60_000) * 60).padStart(8)}${`${Math.round((100 * ms) / total)}%`.padStart(5)}`;
    const bar = room > 3 ? [gap(1), span((waits ? '□' : '■').repeat(cells), waits ? 'warn' : 'busy')] : [];
    return [
      ...fit([span(label)], labelWidth),
      span(room < -1 ? figures.slice(0, 8) : figures, 'dim'),
      ...bar,
    ];
  });
  const legend = [span('■', 'busy'), span(' work  ', 'dim'), span('□', 'warn'), span(' waiting', 'dim')];
  const more = stages.length - shown.length;
  return {
    title,
    corner: room > 3 ? legend : [],
    rows: [...rows, ...advice],
    footer: more > 0 ? [span(`${more} shorter`, 'dim')] : [],
  };
};

const adviceRows = ({ advice }: Hours, width: number): Line[] =>
  advice ? paragraph(advice.text, width, 'accent') : [];

/** The rows that the panel takes on a screen of that size; none before anything has taken time. */
export function hoursRows(hours: Hours | undefined, width: number, height: number): number {
  if (!hours?.stages.length || height < 20) return 0;
  return (
    Math.min(hours.stages.length, Math.floor(height / 7)) + Math.min(3, adviceRows(hours, width - 4).length)
  );
}
