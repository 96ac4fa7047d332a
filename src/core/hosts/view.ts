import { panesOf, unitOf } from '../lookup.ts';
import type { Attempt, Run, Unit } from '../state.ts';
import { counted, oneLine } from '../text.ts';
import type { Attention, ShownReading } from '../view/types.ts';
import { checkHostsFor, checkSlotsOf, checksByHost } from './checks.ts';
import { salvageRef } from './effects.ts';
import { isDueBuilder, isStranded } from './homes.ts';
import { loadOn } from './load.ts';
import { awayHost, awayLink, hostNamed, hostsOf, isUp, platformOf, usesHosts } from './lookup.ts';
import { ANY } from './names.ts';
import { isPlaceable, whyNoHost } from './placing.ts';
import type { HostView } from './view-types.ts';
import { awaitedHosts } from './waits.ts';

/** In the config's order. With no hosts there is no such list. */
export function hostViews(run: Run): { hosts?: HostView[] } {
  if (!usesHosts(run)) return {};
  const checks = checksByHost(run);
  const names = new Set([...hostsOf(run).map(({ name }) => name), ...removedButUsed(run)]);
  const hosts = [...names].map((name): HostView => {
    const host = hostNamed(run, name);
    const away = awayHost(run, name);
    const slots = host ? checkSlotsOf(run, host) : 0;
    return {
      name,
      kind: host?.kind ?? 'removed',
      state: !away ? 'up' : away.state === 'down' ? 'unreachable' : 'connecting',
      why: away?.why ?? null,
      since: away?.since ? away.since + run.skewMs : null,
      platform: platformOf(run, name) ?? null,
      panes: { cap: host?.panes ?? 0, live: loadOn(run, name).panes },
      checks: { cap: Number.isFinite(slots) ? slots : null, live: checks.get(name) ?? 0 },
      unsalvaged: [...run.hosts.leftovers.values()].flatMap((leftover) =>
        leftover.host === name && leftover.worktree ? salvageRef(leftover) : [],
      ),
    };
  });
  // Without the config's entry, this machine has no limit but the cap.
  const shown = run.policy.hosts ? hosts : hosts.filter(({ kind }) => kind === 'removed');
  return shown.length > 0 ? { hosts: shown } : {};
}

/** What is known of a pane whose link is not up, in place of what was last read from it. */
export function awayReading(
  run: Run,
  attempt: Attempt,
): Pick<ShownReading, 'activity' | 'reason' | 'since'> | null {
  const link = awayLink(run, attempt);
  if (!link || (link.state === 'pending' && attempt.end)) return null;
  const closing = attempt.end ? ' · it is closed once it is reached' : '';
  return {
    activity: link.state === 'pending' ? 'pending' : link.state === 'down' ? 'unreachable' : 'unknown',
    reason: `${attempt.host}: ${link.why}${closing}`,
    since: Math.max(link.since + run.skewMs, attempt.reservedAt),
  };
}

/** What a unit waits for, where that is a host. */
export function hostNote(run: Run, unit: Unit): string | null {
  if (!usesHosts(run)) return null;
  const [pane] = panesOf(unit).filter((attempt) => awayLink(run, attempt));
  if (pane) return awayReading(run, pane)?.reason ?? null;
  if (unit.state === 'verifying' || unit.state === 'merging') {
    const hosts = checkHostsFor(run, unit.state === 'verifying' ? unit : undefined);
    const who = hosts.length === 1 ? `${hosts[0]}, which is` : 'a host, and all that run checks are';
    return hosts.some((host) => isUp(run, host)) ? null : `its checks wait for ${who} out of reach`;
  }
  const waits = unit.state !== 'held' && isDueBuilder(run, unit) && !isPlaceable(run, unit, 'builder');
  return waits ? `waits: ${whyNoHost(run, unit, 'builder')}` : null;
}

/** One item for each overdue host that work waits for, and for each overdue job of a pool that answers. */
export function hostAttention(run: Run): Attention[] {
  const items: Attention[] = [];
  const late = 'for longer than limits.unreachableMinutes';
  for (const [host, waiting] of awaitedHosts(run)) {
    const link = awayHost(run, host);
    if (!link?.overdue) continue;
    const units = [...waiting].filter((unit) => unit !== null);
    const panes = [...run.live.values()].filter((attempt) => attempt.host === host).length;
    const holds =
      panes > 0 ||
      units.map((id) => unitOf(run, id)).some((unit) => unit.host === host && isStranded(run, unit));
    const pinned = units.find((id) => unitOf(run, id).task.host === host);
    const rest = holds
      ? `It keeps ${panes > 0 ? counted(panes, 'pane') : 'worktrees that work waits for'}.`
      : pinned
        ? `To lift a pin: panefleet edit ${pinned} --host ${ANY}`
        : 'No other host can take the work.';
    const kind = holds ? 'unreachable' : 'setup';
    items.push({
      key: `${kind} ${host} ${link.since}`,
      kind,
      text: `${host} has been out of reach ${late} (${oneLine(link.why, 300)}). ${rest}`,
      since: link.since + run.skewMs,
      host,
      unit: units[0] ?? null,
      ...(units.length > 1 && { units }),
    });
  }
  for (const { key, unit, role, host, link } of run.live.values()) {
    if (!link?.overdue || link.state === 'up' || !isUp(run, host)) continue;
    items.push({
      key: `unreachable ${key} ${link.since}`,
      kind: 'unreachable',
      text: `the job of its ${role} on ${host} has been ${link.state === 'pending' ? 'pending' : 'out of reach'} ${late}: ${link.why}`,
      since: link.since + run.skewMs,
      unit,
      attempt: key,
    });
  }
  return items;
}

function removedButUsed(run: Run): string[] {
  const removed = [...run.hosts.links.keys()].filter((name) => !hostNamed(run, name));
  if (removed.length === 0) return [];
  const used = new Set([...run.live.values(), ...run.hosts.leftovers.values()].map(({ host }) => host));
  for (const unit of run.units.values()) if (isStranded(run, unit)) used.add(unit.host);
  return removed.filter((name) => used.has(name));
}
