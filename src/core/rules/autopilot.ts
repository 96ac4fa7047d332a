import { mayAutostart } from '../delivery/state.ts';
import { builderOf, unitsIn } from '../lookup.ts';
import { givesWay, holdersOf } from '../queue/line.ts';
import { baseIsSound } from '../queue/passes.ts';
import { byUrgency } from '../queue/urgency.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { awaits } from '../unit/states.ts';
import { awaitsApproval } from '../unit/verdicts.ts';
import { agentIsPaused, withdrawIncidents } from './incidents.ts';
import { requireBuilder } from './refusals.ts';
import { openRound } from './reviews.ts';
import { capOf } from './slots.ts';
import { beginTriage, untriaged } from './triage.ts';

/** Switching it on is also how a person says that a paused agent or a red BASE is worth another try. */
export function setAutopilot(step: Step, on: boolean, by: string): void {
  const { run } = step;
  if (on) {
    for (const unit of unitsIn(run, 'queued')) requireBuilder(run, unit);
    withdrawIncidents(step, ({ cause }) => cause === 'agent-paused' || cause === 'base-red');
  }
  if (run.autopilot === on) return;
  step.emit({ type: 'autopilot-set', on });
  step.log(null, `autopilot ${on ? 'on' : 'paused'} by ${by}`);
}

/** The steps that start no pane themselves, and wait for a person unless autopilot is on. */
export function runAutopilot(step: Step): void {
  const { run } = step;
  if (!run.autopilot) return;
  for (const unit of run.policy.reviewers.length > 0 ? unitsIn(run, 'built') : [])
    if (unit.rest !== 'closed') openRound(step, unit);
  if (!run.policy.triage || !baseIsSound(run)) return;
  for (const unit of untriaged(run)) if (mayTake(run, unit)) beginTriage(step, unit);
}

/** The units that autopilot would give a builder, in order. It finishes before it starts. */
export function autopilotPicks(run: Run): Unit[] {
  if (!run.autopilot || !baseIsSound(run)) return [];
  const repairs = unitsIn(run, (unit) => isUnasked(unit) && unit.state !== 'queued' && !givesWay(run, unit));
  const awaitingJudgement = unitsIn(
    run,
    (unit) => awaits(unit, 'judgement') && !awaitsApproval(unit) && holdersOf(run, unit).length === 0,
  ).length;
  const backedUp = awaitingJudgement >= 2 * capOf(run.cap, 'builders');
  const triaged = (unit: Unit) => (unit.triage ? unit.triage.frozen : !run.policy.triage);
  const fresh = backedUp
    ? []
    : [...run.units.values()].filter((unit) => unit.state === 'queued' && triaged(unit));
  return [...byUrgency(run, repairs), ...byUrgency(run, fresh)].filter(
    (unit) => mayTake(run, unit) && !agentIsPaused(run, builderOf(run, unit)),
  );
}

/**
 * Autopilot looks at BASE before it starts anyone: on a red BASE every builder would be paid to fail. Returns the
 * unit that BASE is checked for, and so in whose environment.
 */
export function baseIsWantedBy(run: Run): Unit | undefined {
  if (baseIsSound(run)) return undefined;
  const wants = (unit: Unit) => run.autopilot && isUnasked(unit) && mayTake(run, unit);
  return unitsIn(run, (unit) => unit.awaitsBase)[0] ?? [...run.units.values()].find(wants);
}

/** It awaits a builder that nobody has asked for. */
const isUnasked = (unit: Unit): boolean => awaits(unit, 'builder') && unit.state !== 'held';

const mayTake = (run: Run, unit: Unit): boolean => unit.rest !== 'closed' && mayAutostart(run, unit);
