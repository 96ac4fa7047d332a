import type { Attempt, End, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { agentIsPaused, raiseIncident } from './incidents.ts';
import { park, unpark } from './parks.ts';
import { spend } from './routing.ts';

const TWICE = 'the same error twice running: ';

/** For workers that really died. Reviewers and triagers are always started again; builders only by autopilot. */
export function workerDied(
  step: Step,
  unit: Unit,
  attempt: Attempt,
  { error, why }: Extract<End, { kind: 'died' }>,
): void {
  const { run } = step;
  const again = error !== null && error === unit.lastError;
  if (error !== unit.lastError) step.emit({ type: 'unit/error-set', unit: unit.id, error });
  if (attempt.role === 'builder' && !run.autopilot) return;

  if (error !== null && run.autopilot) {
    const diedAlike = (other: Unit) =>
      other.lastError === error && other.attempts.at(-1)?.agent === attempt.agent;
    const other = [...run.units.values()].find((other) => other !== unit && diedAlike(other));
    // The agent's trouble is not a unit's: it spends no budget, and is no reason to stay parked.
    if (other?.park?.why === TWICE + error) unpark(step, other, `the error is ${attempt.agent}'s own`);
    if (other) return pauseAgent(step, attempt.agent, [other.id, unit.id], error);
  }
  if (again) park(step, unit, { class: 'needs-human', why: TWICE + error, spent: 'limit' });
  else if (attempt.budgeted) spend(step, unit, 'deaths', why);
}

/** The same error on two units is an expired login or an outage, and would burn the whole backlog. */
export function pauseAgent(step: Step, agent: string, units: string[], error: string): void {
  if (agentIsPaused(step.run, agent)) return;
  raiseIncident(step, {
    unit: null,
    text: `${agent} is paused: ${units.join(' and ')} met the same error (${error}). Mend that, then: panefleet run`,
    holds: { kind: 'agent', agent },
  });
}
