import { unitsIn } from '../lookup.ts';
import { hasSlot } from '../queue/line.ts';
import { waitingEntries } from '../queue/order.ts';
import { baseIsWantedBy } from '../rules/autopilot.ts';
import { wantedWorkers } from '../rules/starting.ts';
import type { Run } from '../state.ts';
import { checkHostsFor } from './checks.ts';
import { hostsOf, isUp, usesHosts } from './lookup.ts';
import { boundTo, isPlaceable } from './placing.ts';

/** For each host that is away, the units that can go on only there or on another that is. The run itself is `null`. */
export function awaitedHosts(run: Run): Map<string, Set<string | null>> {
  const awaited = new Map<string, Set<string | null>>();
  if (!usesHosts(run) || [...run.hosts.links.keys()].every((host) => isUp(run, host))) return awaited;
  function wait(unit: string | null, hosts: string[]): void {
    if (hosts.some((host) => isUp(run, host))) return;
    for (const host of hosts) awaited.set(host, (awaited.get(host) ?? new Set()).add(unit));
  }

  for (const { unit, host } of run.live.values()) if (host) wait(unit, [host]);
  const away = hostsOf(run).flatMap(({ name, panes }) => (panes > 0 && !isUp(run, name) ? name : []));
  for (const { unit, start } of wantedWorkers(run)) {
    const bound = boundTo(unit, start.role);
    if (!isPlaceable(run, unit, start.role)) wait(unit.id, bound ? [bound] : away);
  }
  for (const { id, host } of unitsIn(
    run,
    ({ state, worktree }) => state === 'held' && worktree === 'retiring',
  ))
    if (host) wait(id, [host]);

  for (const unit of unitsIn(run, (unit) => unit.state === 'verifying' && !hasSlot(run, unit)))
    wait(unit.id, checkHostsFor(run, unit));
  const batched = run.queue.batches.flatMap(({ state, entries }) => (state === 'passed' ? [] : entries));
  for (const { unit } of [...waitingEntries(run), ...batched]) wait(unit, checkHostsFor(run));
  if (run.promotion || baseIsWantedBy(run)) wait(null, checkHostsFor(run));
  return awaited;
}

/** Until a host is overdue, it is expected back with no person's doing. */
export const expectsHost = (run: Run): boolean =>
  [...awaitedHosts(run).keys()].some((host) => !run.hosts.links.get(host)?.overdue);
