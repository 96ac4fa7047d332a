import { panesOf, unitOf } from '../../core/lookup.ts';
import { interruptedUnits } from '../../core/rules/dispatch.ts';
import { whyMergesWait } from '../../core/rules/merges.ts';
import { unitsWithWorktrees } from '../../core/rules/retirement.ts';
import { capOf, describeCap, freeSlots, gauge, poolOf } from '../../core/rules/slots.ts';
import type { Attempt, Run, Unit } from '../../core/state.ts';
import { oneLine, shortSha } from '../../core/text.ts';
import { noteOn } from '../../core/view/unit.ts';
import type { Store } from '../store.ts';
import type { Said } from './carry-out.ts';

// Each waits for what a command set going, and words what came of it.

export const stateReply = ({ run }: Store, id: string): Said => ({
  status: 0,
  message: stateOf(run, unitOf(run, id)),
});

export async function awaitClosed(store: Store, id: string): Promise<Said> {
  const closing = (run: Run) => [...run.live.values()].filter(({ unit, end }) => unit === id && end);
  await store.until((run) => closing(run).every(({ stuck }) => stuck));
  if (closing(store.run).length === 0) return stateReply(store, id);
  return {
    status: 1,
    message: `The closure of ${id} cannot be verified, so it keeps its slot.\nFor what survives: panefleet status`,
  };
}

/** Until each unit's new pane is up, has failed to start, or is known to have to wait. */
export async function awaitStarted(store: Store, ids: string[]): Promise<Said> {
  const since = Date.now();
  const known = (run: Run) => ids.flatMap((id) => run.units.get(id) ?? []);
  const starting = new Set(
    known(store.run).flatMap((unit) =>
      panesOf(unit)
        .filter(({ end }) => !end)
        .map(({ key }) => key),
    ),
  );
  const fresh = (unit: Unit) =>
    unit.attempts.find(({ key, reservedAt }) => starting.has(key) || reservedAt >= since);
  const isDecided = (unit: Unit) => {
    const attempt = fresh(unit);
    return attempt
      ? attempt.pane !== null || attempt.closedAt !== null || attempt.stuck
      : panesOf(unit).every(({ stuck }) => stuck);
  };
  await store.until((run) => known(run).every(isDecided));

  const replies = known(store.run).map((unit) => startReply(store.run, unit, fresh(unit)));
  const status = ([1, 3] as const).find((worst) => replies.some((reply) => reply.status === worst)) ?? 0;
  const lines = replies.map(({ message }) => message);
  const { cap, capError } = store.run;
  if (
    status === 3 &&
    !capError &&
    freeSlots(store.run, 'builders') === 0 &&
    known(store.run).some(({ state }) => state === 'held')
  ) {
    lines.push(`To raise the cap: panefleet wip --builders ${capOf(cap, 'builders') + 1}`);
  }
  return { status, message: lines.join('\n') };
}

function startReply(run: Run, unit: Unit, attempt: Attempt | undefined): Said {
  if (!attempt)
    return {
      status: 3,
      message: `${stateOf(run, unit)}${unit.park ? '' : ' It starts by itself when it can.'}`,
    };
  if (!attempt.pane)
    return {
      status: 1,
      message: `${unit.id} ${oneLine(attempt.end?.why ?? '')}\nMend that, then: panefleet respawn ${unit.id}`,
    };
  const { role, pane, n } = attempt;
  return {
    status: 0,
    message: `${unit.id}: ${role} ${pane.id} started, attempt ${n} · ${gauge(run, poolOf(role))}`,
  };
}

/** Lost panes are closed first, since only then are their units known to be interrupted. */
export async function awaitResumed(store: Store, ask: () => void): Promise<Said> {
  await store.until(({ live }) => [...live.values()].every(({ end, stuck }) => !end || stuck));
  const ids = interruptedUnits(store.run).map(({ id }) => id);
  ask();
  const { status, message } = await awaitStarted(store, ids);
  const lines = [
    message || `Nothing waits to be resumed · ${gauge(store.run, 'builders')}`,
    store.run.autopilot ? 'Autopilot is on.' : 'For autopilot: panefleet run',
  ];
  return { status: status === 1 ? 1 : 0, message: lines.join('\n') };
}

export async function awaitMerge(store: Store, id: string): Promise<Said> {
  await store.until((run) => {
    const unit = run.units.get(id);
    return unit?.state === 'merging' ? whyMergesWait(run) !== null : unit?.worktree !== 'retiring';
  });
  const { run } = store;
  const unit = unitOf(run, id);
  if (unit.mergeCommit)
    return { status: 0, message: `${id} is merged into ${run.base} at ${shortSha(unit.mergeCommit)}.` };
  return {
    status: unit.state === 'rejected' || unit.park ? 1 : 3,
    message: `Not merged. ${stateOf(run, unit)}`,
  };
}

export async function awaitClean(store: Store, ask: () => void): Promise<Said> {
  const ids = unitsWithWorktrees(store.run).map(({ id }) => id);
  ask();
  const tried = new Set(
    unitsWithWorktrees(store.run).flatMap(({ id, worktree }) => (worktree === 'retiring' ? id : [])),
  );
  await store.until((run) => unitsWithWorktrees(run).every(({ worktree }) => worktree !== 'retiring'));
  const lines = ids.map((id) => {
    const { worktree, kept, state } = store.run.dropped.get(id) ?? unitOf(store.run, id);
    if (worktree === 'retired') return `${id}: retired`;
    return oneLine(`${id}: kept, because ${tried.has(id) ? kept : `it is ${state}, and not merged`}`);
  });
  const failed = lines.some((line) => line.includes('its removal failed'));
  return { status: failed ? 1 : 0, message: lines.join('\n') || 'There is no worktree to retire.' };
}

export function capReply(run: Run, asked: { builders?: number; reviewers?: number }): Said {
  const took = (['builders', 'reviewers'] as const).every(
    (pool) => (asked[pool] ?? run.cap[pool]) === run.cap[pool],
  );
  if (took && !run.capError) return { status: 0, message: `The cap is ${describeCap(run.cap)}.` };
  return {
    status: 1,
    message: `The cap could not be rewritten in ${run.ledger}. ${run.capError ?? ''}\nMend its header by hand.`,
  };
}

function stateOf(run: Run, unit: Unit): string {
  const note = noteOn(run, unit);
  return `${unit.id} is ${unit.state}${note ? `: ${oneLine(note, 400).replace(/\.$/, '')}` : ''}.`;
}
