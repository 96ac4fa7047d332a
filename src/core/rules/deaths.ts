import type { End } from '../records.ts';
import { writes } from '../roles.ts';
import type { Attempt, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { raiseIncident } from './incidents.ts';
import { park, unpark } from './parks.ts';
import { spend } from './routing.ts';

/** For workers that really died. Reviewers and triagers are always started again; builders only by autopilot. */
export function workerDied(
  step: Step,
  unit: Unit,
  attempt: Attempt,
  { error, why, log }: Extract<End, { kind: 'died' }>,
): void {
  const { run } = step;
  const again = error !== null && error === unit.lastError;
  if (error !== unit.lastError || log)
    step.emit({ type: 'unit/error-set', unit: unit.id, error, ...(log && { log }) });
  if (writes(attempt) && !run.autopilot) return;

  if (error !== null && run.autopilot) {
    const diedAlike = (other: Unit) =>
      other.lastError === error && other.attempts.at(-1)?.agent === attempt.agent;
    const other = [...run.units.values()].find((other) => other !== unit && diedAlike(other));
    // The agent's trouble is not a unit's: it spends no budget, and is no reason to stay parked.
    if (other?.park?.repeated) unpark(step, other, `the error is ${attempt.agent}'s own`);
    if (other) return pauseAgent(step, attempt.agent, [other.id, unit.id], error);
  }
  if (again)
    park(step, unit, {
      class: 'needs-human',
      why: `the same error twice running: ${error}`,
      spent: 'limit',
      repeated: true,
    });
  else if (attempt.budgeted) spend(step, unit, 'deaths', why);
}

/** The same error on two units is an expired login or an outage, and would burn the whole backlog. */
export function pauseAgent(step: Step, agent: string, units: string[], error: string): void {
  raiseIncident(step, {
    unit: null,
    text: `${agent} is paused: ${units.join(' and ')} met the same error (${error}). Mend that, then: panefleet run`,
    cause: 'agent-paused',
    of: agent,
  });
}
