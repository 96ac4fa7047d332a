import { badInput } from '../problem.ts';
import { converses, type Role, writes } from '../roles.ts';
import { toResume } from '../rules/conversations.ts';
import type { Run, Unit } from '../state.ts';
import { oneLine } from '../text.ts';
import { homeOf } from './homes.ts';
import { type Load, loadOn } from './load.ts';
import { awayHost, hostNamed, hostsOf, isUp, usesHosts } from './lookup.ts';
import { ANY, type HostPolicy, hostOf, LOCAL } from './names.ts';

/** The host for a worker that starts now: of those that may have it and have room, the one with the fewest panes. */
export function placeFor(run: Run, unit: Unit, role: Role): string | undefined {
  if (!usesHosts(run)) return LOCAL;
  // A planner has no worktree to wait for, but its conversation is found only where it was held.
  const last = converses({ role }) ? toResume(unit) : undefined;
  let best: { name: string; load: Load } | undefined;
  for (const { name, panes } of hostsFor(run, unit, role)) {
    const load = loadOn(run, name);
    if (load.panes >= panes) continue;
    if (last && hostOf(last) === name) return name;
    if (!best || isLighter(load, best.load)) best = { name, load };
  }
  return best?.name;
}

/** Whether any host could take a pane. */
export const hasRoom = (run: Run): boolean =>
  !usesHosts(run) ||
  hostsOf(run).some(({ name, panes }) => isUp(run, name) && loadOn(run, name).panes < panes);

/** Whether it would start, or only lacks a pane that another holds. */
export const isPlaceable = (run: Run, unit: Unit, role: Role): boolean =>
  !usesHosts(run) || hostsFor(run, unit, role).length > 0;

/** The one host that it has to go to, if there is one. */
export const boundTo = (unit: Unit, role: Role): string | null =>
  (writes({ role }) && homeOf(unit)) || unit.task.host || null;

export function whyNoHost(run: Run, unit: Unit, role: Role): string | null {
  if (placeFor(run, unit, role)) return null;
  const bound = boundTo(unit, role);
  // Of a host that is away, that is the thing to say.
  const blocking = writes({ role }) ? unsalvagedOn(run, unit).filter((host) => isUp(run, host)) : [];
  const old = blocking.find((host) => host === LOCAL || host === bound);
  if (old) return `its old worktree on ${old} is still to be salvaged`;
  if (bound) {
    const tie = bound === unit.task.host ? 'it is pinned to' : 'its worktree is on';
    return `${tie} ${bound}, which ${standingOf(run, bound)}`;
  }
  const hosts = hostsOf(run).filter(({ panes }) => panes > 0);
  const each = hosts
    .slice(0, MOST_NAMED)
    .map(
      ({ name }) =>
        `${name} ${blocking.includes(name) ? 'still has its old worktree' : standingOf(run, name)}`,
    );
  if (hosts.length > MOST_NAMED) each.push('…');
  return hosts.length > 0
    ? `no host has room: ${each.join('; ')}`
    : 'no host of panefleet.json takes any panes';
}

const MOST_NAMED = 4;

/** The pin that a person's word stands for. */
export function pinFrom(run: Run, name: string): string | undefined {
  if (name === ANY) return undefined;
  const host = hostNamed(run, name);
  if (!host) {
    const names = hostsOf(run).map((each) => each.name);
    throw badInput(
      `There is no host ${oneLine(name, 80)} in the config in force.\nChoose among ${names.join(', ')}, or add it under "hosts" in panefleet.json.`,
    );
  }
  if (host.panes === 0)
    throw badInput(`${name} takes no panes.\nChoose another host, or raise its "panes" in panefleet.json.`);
  return name;
}

function hostsFor(run: Run, unit: Unit, role: Role): HostPolicy[] {
  const bound = boundTo(unit, role);
  const blocking = writes({ role }) ? unsalvagedOn(run, unit) : [];
  // A worktree on this machine has the very branch checked out that the next builder's commits would move.
  if (blocking.includes(LOCAL) || (unit.task.host ?? bound) !== bound) return [];
  return hostsOf(run).filter(
    ({ name, panes }) => name === (bound ?? name) && panes > 0 && isUp(run, name) && !blocking.includes(name),
  );
}

/** A host has one place for a unit's worktree. A pool has one in each job. */
const unsalvagedOn = (run: Run, { id, home }: Unit): string[] =>
  [...run.hosts.leftovers.values()].flatMap(({ unit, worktree, host }) =>
    unit === id && worktree?.home === home && hostNamed(run, host)?.kind !== 'nomad' ? host : [],
  );

/** A pool whose jobs are pending has room only on paper. */
const isLighter = (a: Load, b: Load): boolean => (a.pending - b.pending || a.panes - b.panes) < 0;

function standingOf(run: Run, name: string): string {
  const host = hostNamed(run, name);
  if (!host) return 'is no longer among the hosts of panefleet.json';
  const away = awayHost(run, name);
  if (away)
    return away.state === 'down' ? `is unreachable (${oneLine(away.why, 120)})` : 'has not answered yet';
  return host.panes === 0 ? 'takes no panes' : `is full, ${loadOn(run, name).panes}/${host.panes}`;
}
