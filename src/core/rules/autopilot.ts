import { modeOf } from '../delivery/modes.ts';
import { mayAutostart } from '../delivery/state.ts';
import { builderOf, unitsIn } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { awaits } from '../unit/states.ts';
import { agentIsPaused, hasIncident, raiseIncident, withdrawIncidents } from './incidents.ts';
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
  const repairs = unitsIn(run, (unit) => isUnasked(unit) && unit.state !== 'queued');
  const awaitingJudgement = unitsIn(run, (unit) => awaits(unit, 'judgement')).length;
  const backedUp = awaitingJudgement >= 2 * capOf(run.cap, 'builders');
  const triaged = (unit: Unit) => (unit.triage ? unit.triage.frozen : !run.policy.triage);
  const fresh = backedUp
    ? []
    : [...run.units.values()].filter((unit) => unit.state === 'queued' && triaged(unit));
  return [...repairs, ...fresh].filter(
    (unit) => mayTake(run, unit) && !agentIsPaused(run, builderOf(run, unit)),
  );
}

/** Autopilot looks at BASE before it starts anyone: on a red BASE every builder would be paid to fail. */
export function baseNeedsChecking(run: Run): boolean {
  if (!run.autopilot || baseIsSound(run) || hasIncident(run, 'base-red')) return false;
  return unitsIn(run, isUnasked).some((unit) => mayTake(run, unit));
}

export function baseChecked(step: Step, checks: string, red: string | null): void {
  const base = `BASE at ${shortSha(step.run.baseSha)}`;
  if (red === null) {
    step.emit({ type: 'base-passed', checks });
    return step.log(null, `${base} passes the checks`);
  }
  const { baseSha, defaultBranch } = step.run;
  const sync = modeOf(step.run).ownsBase ? ` (a fix on ${defaultBranch} reaches BASE by panefleet sync)` : '';
  raiseIncident(step, {
    unit: null,
    text: `autopilot starts no one, because the checks do not pass on ${base}: ${red}. Mend that${sync}, then: panefleet run`,
    cause: 'base-red',
    of: baseSha,
  });
}

/** It awaits a builder that nobody has asked for. */
const isUnasked = (unit: Unit): boolean => awaits(unit, 'builder') && unit.state !== 'held';

const baseIsSound = ({ policy, basePassed }: Run): boolean =>
  policy.checks === null || basePassed === policy.checks;

const mayTake = (run: Run, unit: Unit): boolean => unit.rest !== 'closed' && mayAutostart(run, unit);
