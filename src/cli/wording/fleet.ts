import { duration, oneLine } from '../../core/text.ts';
import { describeLimit } from '../../core/usage.ts';
import type { FleetView, PaneView, UnitView } from '../../core/view/types.ts';
import { attentionLines } from './attention.ts';
import { cost, dollars, gauges } from './figures.ts';
import { hostLines } from './hosts.ts';
import { section, table } from './table.ts';

/** The whole fleet for a person: the run, what needs them, then every unit. `program` begins each command to type. */
export function fleetText(
  view: FleetView,
  now: number,
  width?: number,
  { program = 'panefleet', hasTrouble = false } = {},
): string {
  const panes = new Map<string, PaneView[]>();
  for (const pane of view.panes) panes.set(pane.unit, [...(panes.get(pane.unit) ?? []), pane]);
  const rows = view.units.map((unit) => unitRow(unit, panes.get(unit.id) ?? [], now));
  const units =
    rows.length > 0
      ? table([['UNIT', 'STATE', 'FOR', 'PANE', 'COST', 'TASK'], ...rows], width)
      : [`No units yet. To add one: ${program} add ID --prompt TEXT`];
  return [
    ...runLines(view, program, hasTrouble),
    ...section('Needs you', attentionLines(view, program)),
    ...section(
      'The change of panefleet.json that waits',
      (view.run.configChange?.diff ?? []).map((line) => oneLine(line)),
    ),
    ...(view.hosts ? ['', ...hostLines(view.hosts, now, width)] : []),
    '',
    ...units,
  ].join('\n');
}

function runLines({ run, wip }: FleetView, program: string, hasTrouble: boolean): string[] {
  const facts = [
    `Run ${run.id} on ${run.base}`,
    gauges(wip),
    `autopilot ${run.autopilot ? 'on' : 'off'}`,
    `cost ${cost(run.usage)}`,
    run.outcome,
  ];
  return [
    facts.filter(Boolean).join(' · '),
    run.supervisorPid === null &&
      !run.outcome &&
      !hasTrouble &&
      `No supervisor runs, so this is as it was last recorded. To go on: ${program} resume`,
    !run.checks && 'There are no checks, so all work is unchecked. Set "checks" in panefleet.json.',
    ...run.limits.map((limit) => `${describeLimit(limit)}. Its work then goes on by itself.`),
    run.github.frozen && `New pull requests are frozen: ${oneLine(run.github.frozen)}`,
  ].filter((line) => typeof line === 'string');
}

function unitRow(unit: UnitView, panes: PaneView[], now: number): string[] {
  return [
    unit.id,
    unit.park ? `parked (${unit.park.class})` : `${unit.state}${unit.unchecked ? ', unchecked' : ''}`,
    duration(now - unit.since),
    panes.map(({ activity, host }) => (host ? `${activity} on ${host}` : activity)).join(', ') || '-',
    unit.usage.usd === null ? '-' : dollars(unit.usage),
    [oneLine(unit.title, 60), unit.park?.why ?? unit.note, unit.dev?.address].filter(Boolean).join(' · '),
  ];
}
