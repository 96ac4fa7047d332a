import { mayAutostart } from '../github/importing.ts';
import { builderOf, unitsIn } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { requireBuilder } from './dispatch.ts';
import { agentIsPaused, isHeld, raiseIncident, withdrawIncidents } from './incidents.ts';
import { concludeRound, openRound } from './reviews.ts';
import { capOf } from './slots.ts';
import { beginTriage, untriaged } from './triage.ts';

/** Switching it on is also how a person says that a paused agent or a red BASE is worth another try. */
export function setAutopilot(step: Step, on: boolean, by: string): void {
  const { run } = step;
  if (on) {
    for (const unit of unitsIn(run, 'queued')) requireBuilder(run, unit);
    withdrawIncidents(step, ({ holds }) => holds?.kind === 'agent' || holds?.kind === 'starts');
  }
  if (run.autopilot === on) return;
  step.emit({ type: 'autopilot-set', on });
  step.log(null, `autopilot ${on ? 'on' : 'paused'} by ${by}`);
}

/** The steps that start no pane themselves. All but the end of a round wait for a person unless autopilot is on. */
export function runAutopilot(step: Step): void {
  const { run } = step;
  for (const unit of unitsIn(run, 'reviewing')) concludeRound(step, unit);
  if (!run.autopilot) return;
  for (const unit of unitsIn(run, 'built', 'reviewed')) {
    if (unit.rest === 'closed') continue;
    if (unit.state === 'built' && run.policy.reviewers.length > 0) openRound(step, unit);
    else if (unit.state === 'reviewed' && run.delivery === 'local') step.move(unit, 'merging');
  }
  if (!run.policy.triage || !baseIsSound(run)) return;
  for (const unit of untriaged(run)) if (mayTake(run, unit)) beginTriage(step, unit);
}

/** The units that autopilot would give a builder, in order. It finishes before it starts. */
export function autopilotPicks(run: Run): Unit[] {
  if (!run.autopilot || !baseIsSound(run)) return [];
  const repairs = unitsIn(run, 'rejected', 'stopped');
  const awaitingJudgement = unitsIn(run, 'verifying', 'reviewing', 'merging').length;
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
  if (!run.autopilot || baseIsSound(run) || isHeld(run, 'starts')) return false;
  return unitsIn(run, 'queued', 'rejected', 'stopped').some((unit) => mayTake(run, unit));
}

export function baseChecked(step: Step, checks: string, red: string | null): void {
  const base = `BASE at ${shortSha(step.run.baseSha)}`;
  if (red === null) {
    step.emit({ type: 'base-passed', checks });
    return step.log(null, `${base} passes the checks`);
  }
  const { delivery, defaultBranch } = step.run;
  const sync = delivery === 'local' ? ` (a fix on ${defaultBranch} reaches BASE by panefleet sync)` : '';
  raiseIncident(step, {
    unit: null,
    text: `autopilot starts no one, because the checks do not pass on ${base}: ${red}. Mend that${sync}, then: panefleet run`,
    holds: { kind: 'starts' },
  });
}

const baseIsSound = ({ policy, basePassed }: Run): boolean =>
  policy.checks === null || basePassed === policy.checks;

const mayTake = (run: Run, unit: Unit): boolean => unit.rest !== 'closed' && mayAutostart(run, unit);
