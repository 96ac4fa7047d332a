import type { HostView } from '../../core/hosts/view-types.ts';
import type { FleetView } from '../../core/view/types.ts';
import { gap, joined, type Line, span, truncate, widthOf } from '../text/line.ts';

/** A row of each host's gauge. Where they do not fit, those that are away come first, and the rest are summed. */
export function hostRows({ hosts }: FleetView, width: number): Line[] {
  if (!hosts) return [];
  const row = (parts: Line[]): Line => [gap(1), ...joined(parts, gap(2))];
  const all = row(hosts.map(hostMark));
  if (widthOf(all) < width) return [all];
  const up = hosts.filter(({ state }) => state === 'up');
  const sum = (part: 'live' | 'cap') => up.reduce((total, { panes }) => total + panes[part], 0);
  const summary = [
    span(`${up.length} of ${hosts.length} hosts up `),
    span(`${sum('live')}/${sum('cap')}`, 'bold'),
  ];
  const away = hosts.filter(({ state }) => state !== 'up').map(hostMark);
  return [truncate(row([summary, ...away]), width - 1)];
}

function hostMark({ name, kind, state, panes: { live, cap } }: HostView): Line {
  const gauge = [
    span(`${name} `, cap === 0 ? 'dim' : ''),
    span(`${live}/${cap}`, cap === 0 ? 'dim' : live >= cap ? 'warn bold' : 'bold'),
  ];
  if (state === 'up') return gauge;
  return [
    ...gauge,
    span(` ${kind === 'removed' ? kind : state}`, state === 'connecting' ? 'dim' : 'bad bold'),
  ];
}

/** `builder 2 on big`. */
export const workerName = (pane: { role: string; attempt: number; host?: string }): string =>
  `${pane.role} ${pane.attempt}${pane.host ? ` on ${pane.host}` : ''}`;
