import { homedir } from 'node:os';
import { TROUBLE_WORDS } from '../../protocol/trouble.ts';
import { everyFleet } from '../model/fleets.ts';
import type { State } from '../model/state.ts';
import { outcomeWords } from '../model/words.ts';
import { gap, joined, type Line, listRow, span, truncate, widthOf } from '../text/line.ts';
import { paragraph } from '../text/wrap.ts';
import { cursorMark, DOT, said } from './marks.ts';

/** The row that names every repository, from as far left as keeps the cursor's in view. */
export function fleetBar(front: State, width: number): Line[] {
  if (!front.fleets) return [];
  const states = everyFleet(front);
  const names = states.map((state): Line => {
    const waiting = state.fleet?.attention.length;
    const style = state === front ? 'accent bold inverse' : isLive(state) ? '' : 'dim';
    return [
      span(` ${state.repository} `, style, { kind: 'fleet', fleet: state.key }),
      ...said(state.trouble && '✗', 'bad bold'),
      ...said(waiting ? `!${waiting}` : null, 'warn bold'),
    ];
  });
  const at = states.indexOf(front);
  let first = 0;
  while (first < at && widthOf(joined(names.slice(first, at + 1), gap(1))) + 4 > width) first++;
  return [truncate([span(first > 0 ? '…' : ' ', 'dim'), ...joined(names.slice(first), gap(1))], width - 1)];
}

/** The row above a repository's units. */
export function fleetHeading(state: State, width: number, selected: boolean): Line {
  const name = [span(state.repository, state.key === state.front ? 'accent bold' : 'bold')];
  const row = [cursorMark(selected), ...joined([name, ...standing(state)], DOT)];
  return listRow(truncate(row, width), width, selected, { kind: 'fleet', fleet: state.key });
}

/** Above what is shown of a repository: what is wrong with it, or how to begin in it. */
export function fleetNote({ fleets, fleet, problem, root }: State, width: number): Line[] {
  if (!fleets) return [];
  const place = root.startsWith(`${homedir()}/`) ? `~${root.slice(homedir().length)}` : root;
  if (problem) return [...paragraph(`${place}: ${problem}`, width, 'warn'), []];
  return fleet?.units.length === 0
    ? paragraph(`${place} has no units yet. To begin, press N.`, width, 'dim')
    : [];
}

const isLive = ({ fleet }: State): boolean => Boolean(fleet?.run.supervisorPid);

function standing(state: State): Line[] {
  const { fleet, trouble } = state;
  if (trouble) return [said(TROUBLE_WORDS[trouble], 'bad bold')];
  if (!fleet) return [];
  const { run, panes } = fleet;
  return [
    isLive(state) ? said(panes.length > 0 ? `${panes.length} live` : null, 'busy') : said('stopped', 'warn'),
    said(outcomeWords(fleet) ?? (run.autopilot ? 'autopilot on' : null), 'good'),
  ];
}
