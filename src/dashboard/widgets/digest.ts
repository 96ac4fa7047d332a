import { duration, oneLine } from '../../core/text.ts';
import type { Digest } from '../../core/view/types.ts';
import { everyFleet } from '../model/fleets.ts';
import type { State } from '../model/state.ts';
import { gap, joined, type Line, span } from '../text/line.ts';
import { cost, keyHint } from './marks.ts';
import type { Widget } from './widget.ts';

/** What happened while the person was away. It stays until their first key. */
export const digestPanel: Widget = (state, { now }) => {
  const since = Math.min(...everyFleet(state).flatMap(({ digest }) => digest?.since ?? []));
  return {
    title: [span(digestTitle(since, now), 'accent bold')],
    footer: keyHint('H', 'in full'),
    rows: newsRows(state),
  };
};

/** Among several fleets, each has one row. */
export const newsRows = (state: State): Line[] =>
  everyFleet(state).flatMap(({ digest, repository }) => {
    if (!digest) return [];
    const rows = digestRows(digest);
    return state.fleets ? [joined([[span(repository, 'bold')], ...rows], gap(2))] : rows;
  });

export const digestTitle = (since: number, now: number): string =>
  since > 0 ? `Since you looked, ${duration(now - since)} ago` : 'Since the run began';

/** A row for each kind of news. */
export function digestRows({ finished, waiting, lost, usage }: Digest): Line[] {
  const row = (head: string, style: string, items: string[]): Line[] =>
    items.length > 0 ? [[span(head, style), span(oneLine(items.slice(0, 40).join(', '), 400))]] : [];
  const ends = [...new Set(finished.map(({ state }) => state))].flatMap((end) => {
    const units = finished.filter(({ state }) => state === end).map(({ unit }) => unit);
    return row(`✓ ${units.length} ${end}: `, 'good', units);
  });
  const names = new Set(waiting.flatMap(({ unit, units }) => units ?? unit ?? 'the run'));
  return [
    ...ends,
    ...row(`! ${waiting.length} waiting for you: `, 'warn', [...names]),
    ...row(
      '◌ time lost: ',
      'warn',
      lost.filter(({ ms }) => ms >= 60_000).map(({ cause, ms }) => `${duration(ms)} (${cause})`),
    ),
    ...row('  cost: ', 'dim', cost(usage) ? [cost(usage)] : []),
  ];
}
