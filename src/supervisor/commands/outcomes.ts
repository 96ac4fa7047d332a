import { modeOf } from '../../core/delivery/modes.ts';
import { isHandedOver } from '../../core/delivery/state.ts';
import { adviceForNoChecks } from '../../core/github/standing.ts';
import { checkHostsFor } from '../../core/hosts/checks.ts';
import { isUnreachable } from '../../core/hosts/lookup.ts';
import { isPlaceable } from '../../core/hosts/placing.ts';
import { panesOf, unitOf } from '../../core/lookup.ts';
import { whyMergesWait } from '../../core/queue/order.ts';
import { poolOf } from '../../core/roles.ts';
import { interruptedUnits } from '../../core/rules/dispatch.ts';
import { baseNeedsPerson } from '../../core/rules/red-base.ts';
import { unitsWithWorktrees } from '../../core/rules/retirement.ts';
import { capOf, describeCap, freeSlots, gauge } from '../../core/rules/slots.ts';
import { wantedWorkers } from '../../core/rules/starting.ts';
import type { Attempt, Run, Unit } from '../../core/state.ts';
import { oneLine, shortSha } from '../../core/text.ts';
import { isPinned } from '../../core/unit/states.ts';
import { noteOn } from '../../core/view/unit.ts';
import { isConnecting, isCutOff, isHostCutOff, isOutOfHand } from '../hosts/lookup.ts';
import type { Store } from '../store.ts';
import { done, type Said } from './asker.ts';

// Each waits for what a command set going, and words what came of it.

export const stateReply = ({ run }: Store, id: string): Said => ({
  status: 0,
  message: stateOf(run, unitOf(run, id)),
});

export async function awaitClosed(store: Store, id: string): Promise<Said> {
  const closing = (run: Run) => [...run.live.values()].filter(({ unit, end }) => unit === id && end);
  await store.until((run) => closing(run).every((attempt) => attempt.stuck || isCutOff(run, attempt)));
  const [left] = closing(store.run);
  if (!left) return stateReply(store, id);
  if (isCutOff(store.run, left))
    return {
      status: 3,
      message: `The pane of ${id} on ${left.host} cannot be reached. It keeps its slot, and is closed once it is.\nTo go on without it: panefleet give-up ${id}`,
    };
  return {
    status: 1,
    message: `The closure of ${id} cannot be verified, so it keeps its slot.\nFor what survives: panefleet status`,
  };
}

/** Until each unit's new pane is up, has failed to start, or is known to have to wait. */
export async function awaitStarted(store: Store, ids: string[]): Promise<Said> {
  const known = (run: Run) => ids.flatMap((id) => run.units.get(id) ?? []);
  const earlier = new Set(
    known(store.run).flatMap(({ attempts }) => attempts.flatMap(({ key, end }) => (end ? key : []))),
  );
  const fresh = (unit: Unit) => unit.attempts.find(({ key }) => !earlier.has(key));
  function isDecided(run: Run, unit: Unit): boolean {
    const attempt = fresh(unit);
    const goesNoFurther = (each: Attempt) => each.stuck || isOutOfHand(run, each);
    if (attempt) return attempt.pane !== null || attempt.closedAt !== null || goesNoFurther(attempt);
    return !awaitsAnswer(run, unit) && panesOf(unit).every(goesNoFurther);
  }
  await store.until((run) => known(run).every((unit) => isDecided(run, unit)));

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

/** A worker of its is due, and a host that has not answered yet may be the one to take it. */
const awaitsAnswer = (run: Run, unit: Unit): boolean =>
  isConnecting(run) &&
  wantedWorkers(run).some((wanted) => wanted.unit === unit && !isPlaceable(run, unit, wanted.start.role));

function startReply(run: Run, unit: Unit, attempt: Attempt | undefined): Said {
  if (!attempt || (!attempt.pane && (!attempt.end || attempt.end.kind === 'given-up') && attempt.host))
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
    message: `${unit.id}: ${role} ${pane.id} started${attempt.host ? ` on ${attempt.host}` : ''}, attempt ${n} · ${gauge(run, poolOf(role))}`,
  };
}

/** Lost panes are closed first, since only then are their units known to be interrupted. */
export async function awaitResumed(store: Store, ask: () => void): Promise<Said> {
  await store.until((run) =>
    [...run.live.values()].every(
      (attempt) =>
        isCutOff(run, attempt) || (!isUnreachable(run, attempt) && (!attempt.end || attempt.stuck)),
    ),
  );
  const ids = interruptedUnits(store.run).map(({ id }) => id);
  ask();
  const { status, message } = await awaitStarted(store, ids);
  const lines = [
    message || `Nothing waits to be resumed · ${gauge(store.run, 'builders')}`,
    store.run.autopilot ? 'Autopilot is on.' : 'For autopilot: panefleet run',
  ];
  return { status: status === 1 ? 1 : 0, message: lines.join('\n') };
}

/** Waits for the checks and for GitHub's answer, but not for CI, approvals or GitHub's own merge queue. */
export async function awaitMerge(store: Store, id: string): Promise<Said> {
  await store.until((run) => {
    const unit = run.units.get(id);
    if (unit?.state !== 'merging') return !unit || !isRetiring(run, unit);
    return (
      checkHostsFor(run).every((host) => isHostCutOff(run, host)) ||
      whyMergesWait(run) !== null ||
      (unit.awaitsBase && baseNeedsPerson(run)) ||
      isHandedOver(unit) ||
      Boolean(whyGithubWaits(run))
    );
  });
  const { run } = store;
  const unit = unitOf(run, id);
  if (unit.mergeCommit)
    return done(
      `${id} is merged into ${run.base} at ${shortSha(unit.mergeCommit)}${run.policy.checks === null && !unit.evidence?.checks ? ', unchecked' : ''}.`,
    );
  const stands = `Not merged. ${stateOf(run, unit)}`;
  if (unit.park || !isPinned(unit)) return { status: 1, message: stands };
  const goesOn =
    (unit.state === 'merging' || unit.github.mergeAsked) && 'This head is merged by itself when it can be.';
  return {
    status: 3,
    message: [stands, whyGithubWaits(run), goesOn, adviceForNoChecks(unit)].filter(Boolean).join('\n'),
  };
}

const isRetiring = (run: Run, { worktree, host }: Unit): boolean =>
  worktree === 'retiring' && !isHostCutOff(run, host);

const whyGithubWaits = (run: Run) => modeOf(run).opensPulls && run.github.fault?.text;

export async function awaitClean(store: Store, ask: () => void): Promise<Said> {
  const ids = unitsWithWorktrees(store.run).map(({ id }) => id);
  ask();
  const tried = new Set(
    unitsWithWorktrees(store.run).flatMap(({ id, worktree }) => (worktree === 'retiring' ? id : [])),
  );
  await store.until((run) => unitsWithWorktrees(run).every((unit) => !isRetiring(run, unit)));
  const lines = ids.map((id) => {
    const { worktree, kept, state, host } = store.run.dropped.get(id) ?? unitOf(store.run, id);
    if (worktree === 'retired') return `${id}: retired`;
    if (worktree === 'retiring') return `${id}: kept until ${host} is reached`;
    return oneLine(`${id}: kept, because ${tried.has(id) ? kept?.why : `it is ${state}, and not merged`}`);
  });
  const failed = unitsWithWorktrees(store.run).some(({ id, kept }) => tried.has(id) && kept?.failed);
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
  return `${unit.id} is ${unit.state}${unit.evidence?.checks === 0 ? ' (unchecked)' : ''}${note ? `: ${oneLine(note, 400).replace(/\.$/, '')}` : ''}.`;
}
