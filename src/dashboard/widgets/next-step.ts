import { modeOf } from '../../core/delivery/modes.ts';
import type { UnitState } from '../../core/unit/states.ts';
import type { Attention, UnitView } from '../../core/view/types.ts';
import type { State } from '../model/state.ts';
import { type Line, span, widthOf } from '../text/line.ts';
import { DOT, keyHint } from './marks.ts';

type Steps = [key: string, does: string][];

const CHANGES: Steps[number] = ['s', 'asks for changes'];
const JUDGE: Steps = [['v', 'shows the diff'], ['L', 'lands it'], CHANGES];

// biome-ignore format: a row for each kind
const FOR_ITEM: Record<Attention['kind'], Steps | null> = {
  dialog: [['a', 'picks an option'], ['Enter', 'attaches']],
  question: [['a', 'answers']],
  plan: [['a', 'reads it, to say yes'], CHANGES],
  answer: [['a', 'shows all of it'], ['s', 'asks more']],
  proposal: [['a', 'shows it, to accept'], CHANGES],
  refusal: [['a', 'allows it']],
  stalled: [['s', 'replies'], ['Enter', 'attaches']],
  quiet: [['Enter', 'attaches'], ['r', 'respawns']],
  budget: [['o', 'grants one more round'], ['s', 'replies']],
  parked: [['u', 'unparks'], ['s', 'replies']],
  unreachable: [['Z', 'gives it up']],
  incident: [['K', 'acknowledges']],
  thread: [['a', 'has a builder follow it up']],
  post: [['a', 'shows the draft']],
  trust: [['Y', 'shows the change']],
  stopped: null,
  approval: JUDGE,
  merge: null,
  setup: null,
};

// biome-ignore format: a row for each state
const FOR_STATE: Record<UnitState, Steps> = {
  queued: [['d', 'starts it'], ['e', 'edits the task']],
  triaging: [],
  held: [],
  building: [],
  stopped: [['r', 'respawns'], ['s', 'replies'], ['l', 'shows the logs']],
  verifying: [['5', 'shows the checks live']],
  built: JUDGE,
  reviewing: [],
  reviewed: [['m', 'merges'], ['v', 'shows the diff'], CHANGES],
  rejected: [['d', 'starts the repair'], ['s', 'replies'], ['l', 'shows the logs']],
  checking: [],
  merging: [['5', 'shows the queue']],
  merged: [['s', 'starts a follow-up']],
  delivered: [CHANGES],
  planning: [],
  unplanned: [['r', 'starts a planner'], ['s', 'replies']],
  proposed: [],
  accepted: [['W', 'shows what waits for what'], ['s', 'asks for more']],
  declined: [['a', 'shows the proposal'], CHANGES],
  answered: [['a', 'shows the answer'], ['s', 'asks more']],
  parked: [['u', 'unparks'], ['s', 'replies']],
};

/** What a person can do next with a unit, or about what waits. */
export function nextStep(
  { fleet }: State,
  unit: UnitView | undefined,
  item: Attention | undefined,
  width: number,
): Line[] {
  const steps: Steps = [
    ...(item?.log ? [['l', 'shows the log'] satisfies Steps[number]] : []),
    ...((item && FOR_ITEM[item.kind]) ?? (unit ? FOR_STATE[unit.state] : [])),
  ];
  if (unit?.state === 'merged' && fleet?.run.target && modeOf(fleet.run).ownsBase)
    steps.push(['M', `promotes to ${fleet.run.target}`]);
  const rows: Line[] = [];
  for (const hint of [...new Map(steps)].map(([key, does]) => keyHint(key, does))) {
    const row = rows.at(-1);
    if (row && widthOf([...row, DOT, ...hint]) <= width) row.push(DOT, ...hint);
    else rows.push([span(row ? '      ' : 'next: ', 'dim'), ...hint]);
  }
  return rows;
}
