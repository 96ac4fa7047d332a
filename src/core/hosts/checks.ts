import { batchOf, holdsSlot } from '../queue/state.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { hostNamed, hostsOf, isUp } from './lookup.ts';
import { type HostPolicy, hostOf } from './names.ts';

/** The host for a check that begins now: of those with a free slot, the one that runs the fewest. */
export function placeCheck(run: Run, unit?: Unit): string | undefined {
  const pin = checkPinOf(run, unit);
  return slotsByHost(run)
    .filter((host) => host.free > 0 && host.name === (pin ?? host.name))
    .sort((a, b) => a.held - b.held)[0]?.name;
}

/** Those that may run it, whether or not they are up. */
export function checkHostsFor(run: Run, unit?: Unit): string[] {
  const pin = checkPinOf(run, unit);
  return pin ? [pin] : hostsOf(run).flatMap(({ name, checks }) => (checks === 0 ? [] : name));
}

/** A unit may be pinned for what its own checks need. */
function checkPinOf(run: Run, unit?: Unit): string | undefined {
  const pin = unit?.task.host === undefined ? undefined : hostNamed(run, unit.task.host);
  return pin?.checks === 0 ? undefined : pin?.name;
}

/** BASE is asked again where it failed, since the fault may be that host's. Otherwise the choice has to be steady. */
export function placeBaseCheck(run: Run): string | undefined {
  const hosts = slotsByHost(run).filter(({ free, held }) => free + held > 0);
  const failedOn = run.baseRed && hosts.find(({ name }) => name === run.baseRed?.host);
  return (failedOn ? [failedOn] : hosts).find(({ free }) => free > 0)?.name;
}

/** Where the check that it is in runs. */
export const checkHostOf = ({ queue }: Run, { id }: Unit): string | undefined =>
  (queue.slots.find(({ unit }) => unit === id) ?? batchOf(queue, id))?.host;

export const freeCheckSlots = (run: Run): number =>
  sum(slotsByHost(run).map(({ free }) => Math.max(0, free)));

/** Over all hosts, whether or not they are up; `null` is no limit. */
export function allCheckSlots(run: Run): number | null {
  const all = sum(hostsOf(run).map((host) => checkSlotsOf(run, host)));
  return Number.isFinite(all) ? all : null;
}

export const checkSlotsOf = (run: Run, { checks }: HostPolicy): number =>
  checks ?? run.policy.limits.parallelChecks ?? Infinity;

export function checksByHost({ queue }: Run): Map<string, number> {
  const held = new Map<string, number>();
  for (const check of [...queue.slots, ...queue.batches.filter(holdsSlot)])
    held.set(hostOf(check), (held.get(hostOf(check)) ?? 0) + 1);
  return held;
}

/** A check that its link cut off has shown nothing, so it waits for another slot and nothing is spent. */
export function cutOffChecks(step: Step): void {
  const { run } = step;
  for (const { seq, host } of run.queue.slots)
    if (!isUp(run, host)) step.emit({ type: 'queue/slot-freed', seq });
  for (const { id, state, host } of run.queue.batches)
    if (state === 'checking' && !isUp(run, host)) step.emit({ type: 'queue/batch-cut-off', batch: id });
}

type Slots = { name: string; held: number; free: number };

function slotsByHost(run: Run): Slots[] {
  const byHost = checksByHost(run);
  return hostsOf(run)
    .filter(({ name }) => isUp(run, name))
    .map((host) => {
      const held = byHost.get(host.name) ?? 0;
      return { name: host.name, held, free: checkSlotsOf(run, host) - held };
    });
}

const sum = (counts: number[]): number => counts.reduce((all, count) => all + count, 0);
