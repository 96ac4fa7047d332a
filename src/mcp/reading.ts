import * as z from 'zod';
import { queryRun } from '../cli/fleet.ts';
import { UNIT_STATES } from '../core/unit/states.ts';
import { isAbout } from '../core/view/about.ts';
import type { UnitView } from '../core/view/types.ts';
import { lastLines } from '../ledger/last-lines.ts';
import { peek, query } from '../protocol/client.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { shortened } from './result.ts';
import { allowedIn, attentionRow, countsOf, detailOf, few, MOST_ITEMS, unitRow } from './rows.ts';
import { type Answer, type Tool, tool } from './tool.ts';

const MOST_UNITS = 30;
const lines = z.int().min(1).max(200).default(40);

/** The commands that only read, which are no part of the supervisor's table. */
export const readingTools: Tool[] = [
  tool({
    name: 'status',
    description: `The fleet: counts, what needs attention, and ${MOST_UNITS} units from offset on, those under way first. With a unit, its detail.`,
    input: z.object({
      unit: z.string().optional(),
      state: z.enum(UNIT_STATES).optional(),
      offset: z.int().min(0).default(0),
    }),
    readOnly: true,
    call: ({ unit, state, offset }, { fleet }) =>
      unit === undefined ? fleetStatus(fleet, state, offset) : unitStatus(fleet, unit),
  }),
  tool({
    name: 'peek',
    description: "The last lines of a unit's screen, or of its last pane.",
    input: z.object({ unit: z.string(), lines }),
    readOnly: true,
    call: async ({ unit, lines }, { fleet }) => ({
      unit,
      untrustedWorkerText: ending(await peek(fleet, unit, false), lines),
    }),
  }),
  tool({
    name: 'tail',
    description: "The last lines of the run's ledger.",
    input: z.object({ lines }),
    readOnly: true,
    async call({ lines }, { fleet }) {
      const { ledger } = (await queryRun(fleet, { type: 'status' })).run;
      return { untrustedWorkerText: ending(lastLines(ledger, lines).join('\n'), lines) };
    },
  }),
];

async function fleetStatus(fleet: FleetPaths, state: string | undefined, offset: number): Promise<Answer> {
  const view = await query(fleet, { type: 'status' });
  if (!view) return { message: 'This repository has no run yet. The first add starts one.' };
  const { id, base, autopilot, settled, outcome, reviewers, usage, supervisorPid } = view.run;
  const allowed = allowedIn(fleet);
  const chosen = view.units.filter((unit) => (state ?? unit.state) === unit.state);
  return {
    run: {
      id,
      base,
      autopilot,
      settled,
      outcome,
      reviewers,
      usd: usage.usd,
      stopped: !supervisorPid || undefined,
    },
    wip: view.wip,
    youMayAlso: allowed,
    counts: countsOf(view.units),
    ...few('attention', view.attention, MOST_ITEMS, (item) => attentionRow(item, view, allowed, 200)),
    ...few('units', chosen.sort((a, b) => rankOf(a) - rankOf(b)).slice(offset), MOST_UNITS, unitRow),
  };
}

const rankOf = (unit: UnitView): number =>
  unit.flags.MERGED || unit.state === 'answered'
    ? 2
    : Number(unit.state === 'queued' || unit.state === 'held');

async function unitStatus(fleet: FleetPaths, unit: string): Promise<Answer> {
  const [detail, view] = await Promise.all([
    queryRun(fleet, { type: 'detail', unit }),
    queryRun(fleet, { type: 'status' }),
  ]);
  const items = view.attention.filter((item) => isAbout(item, unit) && item.kind !== 'answer');
  return {
    ...detailOf(detail, view),
    ...few('attention', items, 3, (item) => attentionRow(item, view, allowedIn(fleet), 3000)),
  };
}

const ending = (text: string, count: number): string =>
  shortened(text.replace(/ +$/gm, ''), Math.min(count * 150, 12_000), 'end')
    .split('\n')
    .slice(-count)
    .join('\n');
