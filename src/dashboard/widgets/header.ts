import { counted } from '../../core/text.ts';
import type { FleetView, Gauge } from '../../core/view/types.ts';
import { TABS } from '../model/page.ts';
import { type State, viewOf } from '../model/state.ts';
import { gap, joined, type Line, span, spread, truncate, widthOf } from '../text/line.ts';
import { cost, DOT } from './marks.ts';
import type { Widget } from './widget.ts';

/** The run and its caps, then the tabs and whatever is unusual. */
export const header: Widget = (state, { width }) => {
  const banner = state.banner ? [[span(` ${state.banner}`.padEnd(width), 'warn inverse')]] : [];
  const name = [span(' panefleet', 'accent bold')];
  if (!state.fleet) return { rows: [...banner, [...name, span(state.problem ? '' : '  no run yet', 'dim')]] };

  const all = alertsOf(state, state.fleet);
  const fits = (alerts: Line[]): boolean =>
    widthOf([...tabBar(state, false), ...joined(alerts, DOT)]) + 3 <= width;
  // What is merely worth knowing gives way to the names of the tabs, and they give way to the rest.
  const urgent = all.filter(([first]) => first?.style !== 'dim');
  const alerts = joined(
    [all, all.slice(0, Math.max(urgent.length, all.length - 1))].find(fits) ?? urgent,
    DOT,
  );
  const tabs = tabBar(state, !fits(urgent));
  return {
    rows: [
      ...banner,
      runRow(name, state.fleet, width),
      spread(tabs, truncate(alerts, width - widthOf(tabs) - 2), width - 1),
    ],
  };
};

/** As much as fits. The gauges always do. */
function runRow(name: Line, { run, wip }: FleetView, width: number): Line {
  const pools = [['builders', wip.builders] as const, ['reviewers', wip.reviewers] as const];
  const all = wip.total.cap === null ? pools : [...pools, ['total', wip.total] as const];
  const gauges = (bars: boolean): Line =>
    joined(
      all.map(([pool, slots]) => gauge(pool, slots, bars)),
      gap(2),
    );
  const id = [span(run.id, 'bold')];
  const base = [...id, span(` → ${run.base}`, 'dim')];
  const autopilot = [run.autopilot ? span('autopilot on', 'good bold') : span('autopilot off', 'dim')];
  const spent = cost(run.usage) ? [span(cost(run.usage))] : [];
  const dollars = run.usage.usd === null ? [] : [span(cost({ usd: run.usage.usd, tokens: null }))];
  const options: [Line[], Line[]][] = [
    [
      [name, base],
      [gauges(true), autopilot, spent],
    ],
    [
      [name, id],
      [gauges(true), autopilot, dollars],
    ],
    [
      [name, id],
      [gauges(true), autopilot],
    ],
    [
      [name, id],
      [gauges(false), autopilot],
    ],
  ];
  const roomy = options
    .map((sides) => sides.map((parts) => joined(parts, gap(2))))
    .find((sides) => widthOf(sides.flat()) + 3 <= width);
  const [left = [], right = []] = roomy ?? [[gap(1), ...id], joined([gauges(false), autopilot], gap(2))];
  return spread(left, right, width - 1);
}

function gauge(pool: string, { cap, live }: Gauge, bars: boolean): Line {
  const style = cap !== null && live >= cap ? 'warn' : 'busy';
  const figures = [span(`${pool} `), span(cap === null ? `${live}` : `${live}/${cap}`, 'bold')];
  if (!bars || !cap) return figures;
  const cells = Math.min(cap, 8);
  const full = Math.min(cells, Math.ceil((live * cells) / cap));
  return [...figures, span(` ${'■'.repeat(full)}`, style), span('□'.repeat(cells - full), 'dim')];
}

function tabBar(state: State, short: boolean): Line {
  const tabs = TABS.flatMap((tab, index) => {
    const open = tab === state.tab;
    const label = short && !open ? '' : ` ${tab.charAt(0).toUpperCase()}${tab.slice(1)}`;
    return span(` ${index + 1}${label} `, open ? 'accent bold inverse' : 'dim', { kind: 'tab', tab });
  });
  return [gap(1), ...tabs];
}

function alertsOf(state: State, { run, attention }: FleetView): Line[] {
  const { pending, problem } = state;
  const { open } = run.github;
  const alerts: [when: unknown, text: string, style: string][] = [
    [problem, 'journal unreadable', 'bad bold'],
    [pending.length, `${pending[0]}…`, 'busy'],
    [run.outcome, `${run.outcome}`, 'good bold'],
    [viewOf(state) !== 'units' && attention.length, `! ${attention.length} waiting`, 'warn bold'],
    [run.github.fault, 'GitHub is not answering', 'bad'],
    [run.github.frozen, 'pull requests frozen', 'bad bold'],
    [run.supervisorPid === null, 'supervisor stopped', 'warn'],
    [run.noSandbox, `no sandbox: ${run.noSandbox?.mend}`, 'warn'],
    [!run.checks, 'unchecked', 'warn'],
    [open, `open: ${counted(open?.issues ?? 0, 'issue')}, ${counted(open?.pulls ?? 0, 'PR')}`, 'dim'],
  ];
  return alerts.filter(([when]) => when).map(([, text, style]) => [span(text, style)]);
}
