import { stopDelivery } from '../delivery/delivery.ts';
import { requirePlanner } from '../goals/planning.ts';
import { panesOf, unitsIn } from '../lookup.ts';
import { refused } from '../problem.ts';
import { dropPromotion } from '../queue/transfers.ts';
import { ROLES, writes } from '../roles.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { allows, awaits, isGoal, type UnitState } from '../unit/states.ts';
import { closeWorkers, endAttempt, requireNotLanding } from './ending.ts';
import { cannot, requireBuilder } from './refusals.ts';
import { openRound } from './reviews.ts';
import { startWorkers, whyHeld } from './starting.ts';

export function dispatch(step: Step, units: Unit[]): void {
  for (const unit of units) {
    if (unit.state === 'building') {
      throw refused(`${unit.id} has a builder already.\nFor a fresh one: panefleet respawn ${unit.id}`);
    }
    if (!awaits(unit, 'builder')) throw cannot('dispatched', unit);
    requireBuilder(step.run, unit);
  }
  hold(step, units);
}

/** What a person closed stays at rest, under autopilot too. */
export function close(step: Step, unit: Unit, by: string): void {
  closeWorkers(step, unit, `closed by ${by}`);
  if (unit.state === 'held') step.log(unit.id, `no longer held: closed by ${by}`);
  rest(step, unit, 'closed');
}

export function respawn(step: Step, unit: Unit, by: string): void {
  const why = `respawned by ${by}`;
  if (!allows(unit, 'respawn')) throw cannot('respawned', unit);
  if (isGoal(unit)) {
    requirePlanner(step.run, unit);
    closeWorkers(step, unit, why);
    step.emit({ type: 'unit/opening-set', unit: unit.id, opening: 'fresh' });
    return step.move(unit, 'planning');
  }
  // Reviewers and triagers start again by themselves.
  if (Object.values(ROLES).some(({ state, writes }) => state === unit.state && !writes))
    return closeWorkers(step, unit, why);
  if (panesOf(unit).some(({ end }) => end?.kind === 'reported' || end?.kind === 'parked')) {
    throw refused(
      `The worker of ${unit.id} has just reported.\nSee what came of it: panefleet status ${unit.id}`,
    );
  }
  requireNotLanding(step.run, unit);
  requireBuilder(step.run, unit);
  closeWorkers(step, unit, why);
  step.emit({ type: 'unit/opening-set', unit: unit.id, opening: 'fresh' });
  hold(step, [unit]);
}

export function stop(step: Step, by: string): void {
  const { run } = step;
  if (run.autopilot) step.emit({ type: 'autopilot-set', on: false });
  for (const attempt of run.live.values())
    endAttempt(step, attempt, { kind: 'interrupted', why: `stopped by ${by}` });
  for (const unit of run.units.values()) rest(step, unit, 'interrupted');
  stopDelivery(step);
  dropPromotion(step, 'The fleet was stopped before it was done.');
  step.log(null, `stopped by ${by} · all work is kept`);
}

/** Goes on with whatever `stop` or a lost tmux server interrupted. */
export function resume(step: Step): void {
  const interrupted = interruptedUnits(step.run);
  if (interrupted.length === 0) return;
  step.log(null, `resumed: ${interrupted.map(({ id }) => id).join(', ')}`);
  const builders: Unit[] = [];
  for (const unit of interrupted) {
    if (unit.state === 'built') openRound(step, unit);
    else if (unit.rest === 'triage-interrupted') step.move(unit, 'triaging');
    else if (isGoal(unit)) step.move(unit, 'planning');
    else builders.push(unit);
  }
  // Those that were building go first, as they did before.
  hold(
    step,
    builders.sort((a, b) => Number(b.state === 'stopped') - Number(a.state === 'stopped')),
  );
}

export const interruptedUnits = (run: Run): Unit[] =>
  unitsIn(run, (unit) => awaits(unit, 'builder') || awaits(unit, 'planner') || unit.state === 'built').filter(
    ({ rest, triage }) => rest === 'interrupted' || (rest === 'triage-interrupted' && !triage),
  );

/** Asks for builders. Those that cannot start now say why, and start by themselves, in order. */
function hold(step: Step, units: Unit[]): void {
  const asked = units.filter(({ state }) => state !== 'held');
  for (const unit of asked) step.move(unit, 'held');
  startWorkers(step);
  for (const unit of asked) {
    if (unit.state === 'held' && panesOf(unit).length === 0)
      step.log(unit.id, `held: ${whyHeld(step.run, unit)}`);
  }
}

/** Takes a unit out of any step that would start a pane. A builder's unit follows when its pane has closed. */
function rest(step: Step, unit: Unit, why: 'closed' | 'interrupted'): void {
  if (unit.state === 'held') step.move(unit, beforeHeld(unit), why);
  else if (unit.state === 'reviewing') step.move(unit, 'built', why);
  else if (unit.state === 'planning')
    step.move(unit, why === 'closed' && unit.proposal ? 'proposed' : 'unplanned', why);
  else if (unit.state === 'triaging')
    step.move(unit, 'queued', why === 'closed' ? why : 'triage-interrupted');
  else if (why === 'closed' && unit.rest !== why && hasLostItsBuilder(unit)) step.move(unit, 'stopped', why);
}

/** Even while its pane is still closing: autopilot would start it again the moment that is verified. */
const hasLostItsBuilder = (unit: Unit): boolean =>
  unit.state === 'stopped' ||
  (unit.state === 'building' &&
    panesOf(unit).every(({ end }) => end?.kind === 'died' || end?.kind === 'interrupted'));

function beforeHeld(unit: Unit): UnitState {
  if (unit.findings.length > 0) return 'rejected';
  return unit.startSha || unit.attempts.some(writes) ? 'stopped' : 'queued';
}
