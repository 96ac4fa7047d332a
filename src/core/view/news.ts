import type { Event } from '../events.ts';
import { plainText } from '../text.ts';
import type { UnitState } from '../unit/states.ts';

/** What `panefleet events` tells. Unlike the journal's events, these keep their shape from release to release. */
export type News = { unit: string | null } & (
  | { type: 'state'; state: UnitState | 'dropped' }
  | { type: 'pane-opened' | 'pane-closed'; role: string; attempt: number }
  | { type: 'question'; text: string; options: string[] }
  | { type: 'incident' | 'log'; text: string }
);

/** `parked` are the units that are parked before the event, and is kept up to date: their moves are not seen. */
export function newsOf(event: Event, parked: Set<string>): News | null {
  if (event.type === 'unit/parked') parked.add(event.unit);
  if (event.type === 'unit/unparked' || event.type === 'unit/dropped') parked.delete(event.unit);
  return TELLERS[event.type]?.(event as never, parked) ?? null;
}

type Tellers = {
  [Type in Event['type']]?: (event: Extract<Event, { type: Type }>, parked: Set<string>) => News | null;
};

const TELLERS: Tellers = {
  logged: ({ unit, text }) => ({ unit, type: 'log', text: plainText(text) }),
  incident: ({ incident: { unit, text } }) => ({ unit, type: 'incident', text: plainText(text) }),
  'unit-added': ({ unit }) => entered(unit, 'queued'),
  'unit/moved': ({ unit, to }, parked) => (parked.has(unit) ? null : entered(unit, to)),
  'unit/carried': ({ unit, to }) => entered(unit, to),
  'unit/parked': ({ unit }) => entered(unit, 'parked'),
  'unit/unparked': ({ unit, to }) => entered(unit, to),
  'unit/dropped': ({ unit }) => entered(unit, 'dropped'),
  reserved: ({ start: { unit, role, n } }) => ({ unit, type: 'pane-opened', role, attempt: n }),
  'attempt/closed': ({ attempt }) => ({ type: 'pane-closed', ...partsOf(attempt) }),
  'attempt/asked': ({ attempt, question, options = [] }) => ({
    unit: partsOf(attempt).unit,
    type: 'question',
    text: plainText(question),
    options: options.map(plainText),
  }),
};

const entered = (unit: string, state: UnitState | 'dropped'): News => ({ unit, type: 'state', state });

function partsOf(key: string): { unit: string; role: string; attempt: number } {
  const [, unit = '', role = '', n] = /^(.*)\.(\w+)\.(\d+)$/.exec(key) ?? [];
  return { unit, role, attempt: Number(n) };
}
