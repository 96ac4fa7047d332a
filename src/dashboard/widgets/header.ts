import { clockTime, counted } from '../../core/text.ts';
import { describeCost, describeLimit } from '../../core/usage.ts';
import type { FleetView, Gauge, LimitView } from '../../core/view/types.ts';
import { TROUBLE_WORDS } from '../../protocol/trouble.ts';
import { TABS } from '../model/page.ts';
import { type State, viewOf } from '../model/state.ts';
import { outcomeWords } from '../model/words.ts';
import { gap, joined, type Line, span, spread, truncate, widthOf } from '../text/line.ts';
import { fleetBar } from './fleets.ts';
import { hostRows } from './hosts.ts';
import { age, cost, DOT, said } from './marks.ts';
import type { Widget } from './widget.ts';

/** The run and its caps, then the tabs and whatever is unusual. */
export const header: Widget = (state, { width, now }) => {
  if (state.fleets?.length === 0) return { rows: [[span(' panefleet', 'accent bold')]] };
  const banner = state.banner
    ? [[span(` ${state.banner}`.padEnd(width), 'warn inverse')]]
    : fleetBar(state, width);
  const name = [span(` ${state.repository}`, 'accent bold')];
  if (!state.fleet) return { rows: [...banner, [...name, span(state.problem ? '' : '  no run yet', 'dim')]] };

  const all = alertsOf(state, state.fleet, now);
  const fits = (alerts: Line[]): boolean =>
    widthOf([...tabBar(state, false), ...joined(alerts, DOT)]) + 3 <= width;
  // What is merely worth knowing gives way to the names of the tabs, and they give way to the rest.
  const urgent = all.filter(([first]) => first?.style !== 'dim');
  const alerts = joined(
    [all, all.slice(0, Math.max(urgent.length, all.length - 1))].find(fits) ?? urgent,
    DOT,
  );
  const tabs = tabBar(state, !fits(urgent), widthOf([...tabBar(state, true), ...alerts]) + 3 > width);
  return {
    rows: [
      ...banner,
      runRow(name, state.fleet, state.ahead, width),
      ...hostRows(state.fleet, width),
      spread(tabs, truncate(alerts, width - widthOf(tabs) - 2), width - 1),
    ],
  };
};

/** As much as fits. The builders' gauge always does. */
function runRow(name: Line, { run, wip }: FleetView, ahead: number, width: number): Line {
  const pools = [['builders', wip.builders] as const, ['reviewers', wip.reviewers] as const];
  const all = wip.total.cap === null ? pools : [...pools, ['total', wip.total] as const];
  const gauges = (bars: boolean, shown = all): Line =>
    joined(
      shown.map(([pool, slots]) => gauge(pool, slots, bars)),
      gap(2),
    );
  const id = [span(run.id, 'dim')];
  const base = [...id, span(` → ${run.base}`, 'dim')];
  const moved = (text: string): Line =>
    ahead > 0 ? [span(`${run.target} ${text}`, 'warn', { kind: 'key', key: 'S' })] : [];
  const [long, brief] = [moved(`is ${counted(ahead, 'commit')} ahead`), moved(`+${ahead}`)];
  const autopilot = [run.autopilot ? span('autopilot on', 'good bold') : span('autopilot off', 'dim')];
  const spent = said(cost(run.usage));
  const dollars = said(describeCost(run.usage));
  const builders = gauges(false, all.slice(0, 1));
  // biome-ignore format: from the widest to the narrowest, one a line
  const options: [Line[], Line[]][] = [
    [[name, base, long], [gauges(true), autopilot, spent]],
    [[name, id, long], [gauges(true), autopilot, dollars]],
    [[name, id, brief], [gauges(true), autopilot, dollars]],
    [[name, brief], [gauges(true), autopilot, dollars]],
    [[name, brief], [gauges(false), autopilot, dollars]],
    [[name, brief], [gauges(false), autopilot]],
    [[name, brief], [builders, autopilot]],
  ];
  const roomy = options
    .map((sides) => sides.map((parts) => joined(parts, gap(2))))
    .find((sides) => widthOf(sides.flat()) + 3 <= width);
  const [left = [], right = []] = roomy ?? [
    name,
    joined([brief, builders, run.autopilot ? [span('auto', 'good bold')] : []], gap(2)),
  ];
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

function tabBar(state: State, short: boolean, bare = false): Line {
  const tabs = TABS.flatMap((tab, index) => {
    const open = tab === state.tab;
    const label = bare || (short && !open) ? '' : ` ${tab.charAt(0).toUpperCase()}${tab.slice(1)}`;
    return span(` ${index + 1}${label}${bare && !open ? '' : ' '}`, open ? 'accent bold inverse' : 'dim', {
      kind: 'tab',
      tab,
    });
  });
  return [gap(1), ...tabs];
}

type Alert = [when: unknown, text: string, style: string];

/** A narrow screen has room for the time of day or, past today's, for the wait. */
function limitWords(limit: LimitView, now: number, width: number): string {
  const wait = limit.until - now;
  if (width >= 120) return `${describeLimit(limit)} (${age(wait)})`;
  return `${limit.account} limit ${wait < 20 * 3_600_000 ? `to ${clockTime(limit.until).slice(-5)}` : `for ${age(wait)}`}`;
}

function alertsOf(state: State, fleet: FleetView, now: number): Line[] {
  const { run, attention } = fleet;
  const { pending, problem } = state;
  const { open } = run.github;
  const alerts: Alert[] = [
    [problem, TROUBLE_WORDS[state.trouble ?? 'unreadable'], 'bad bold'],
    [pending.length, `${pending[0]}…`, 'busy'],
    ...run.limits.map(
      (limit): Alert => [true, limitWords(limit, now, state.size.width / run.limits.length), 'warn bold'],
    ),
    [run.outcome, `${outcomeWords(fleet)}`, 'good bold'],
    [
      viewOf(state) !== 'units' && !run.outcome && attention.length,
      `! ${attention.length} waiting`,
      'warn bold',
    ],
    [run.github.fault, 'GitHub is not answering', 'bad'],
    [run.github.frozen, 'pull requests frozen', 'bad bold'],
    [run.supervisorPid === null && !state.trouble, 'supervisor stopped', 'warn'],
    [run.noSandbox, `no sandbox: ${run.noSandbox?.mend}`, 'warn'],
    [!run.checks, 'unchecked', 'warn'],
    [open, `open: ${counted(open?.issues ?? 0, 'issue')}, ${counted(open?.pulls ?? 0, 'PR')}`, 'dim'],
  ];
  return alerts.filter(([when]) => when).map(([, text, style]) => [span(text, style)]);
}
