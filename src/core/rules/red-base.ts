import { modeOf } from '../delivery/modes.ts';
import { checkHostOf } from '../hosts/checks.ts';
import { isUnreachable } from '../hosts/lookup.ts';
import { LOCAL } from '../hosts/names.ts';
import type { InputOf } from '../inputs.ts';
import { unitOf } from '../lookup.ts';
import type { Attempt, Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { endAttempt } from './ending.ts';
import { hasIncident, raiseIncident, withdrawIncidents } from './incidents.ts';

// A failure is a builder's only if BASE passes at that time. While BASE does not, whatever failed waits for it.

const LONGEST_PAUSE_MS = 10 * 60_000;
/** Some forty minutes of pauses. BASE is still asked after that, but a person is needed too. */
const OUTAGE_TRIES = 13;

/** How long to wait before BASE is asked again. */
export const basePauseMs = ({ baseRed }: Run): number =>
  baseRed ? Math.min(500 * 2 ** baseRed.tries, LONGEST_PAUSE_MS) : 0;

/** It never passed, or has not for a long time, so waiting is unlikely to mend it. */
export const baseNeedsPerson = ({ baseRed }: Run): boolean =>
  baseRed !== null && (!baseRed.outage || baseRed.tries >= OUTAGE_TRIES);

export function baseChecked(step: Step, { sha, checks, red, host }: InputOf<'base-checked'>): void {
  const { baseSha, baseRed } = step.run;
  if (sha !== baseSha) return;
  if (red !== null) return baseFailed(step, red, host);
  step.emit({ type: 'base-passed', checks });
  step.log(null, `BASE at ${shortSha(sha)} passes the checks${baseRed ? ' now, and the run goes on' : ''}`);
}

export function awaitBase(step: Step, unit: Unit, why: string): void {
  if (!step.run.baseRed) baseFailed(step, why, checkHostOf(step.run, unit));
  step.emit({ type: 'unit/base-awaited', unit: unit.id });
  step.log(unit.id, 'waits for BASE, which fails the checks too');
}

/** A setup that BASE has passed may fail for an outage. BASE is asked once before that counts as a death. */
export function launchFailed(step: Step, attempt: Attempt, failure: InputOf<'launch-failed'>): void {
  const { run } = step;
  if (isUnreachable(run, attempt)) return;
  const unit = unitOf(run, attempt.unit);
  const why = `could not start: ${failure.why}`;
  const log = failure.log && { log: failure.log };
  const suspectsBase = failure.inSetup && run.autopilot && run.policy.checks !== null && !attempt.end;
  if (!suspectsBase || (unit.lastError !== null && !run.baseRed))
    return endAttempt(step, attempt, { kind: 'died', why, error: failure.why, ...log });
  endAttempt(step, attempt, { kind: 'interrupted', why });
  step.emit({ type: 'unit/error-set', unit: unit.id, error: why, ...log });
  if (!run.baseRed) baseFailed(step, failure.why, attempt.host);
  step.emit({ type: 'unit/base-awaited', unit: unit.id });
}

/** Another BASE, other checks or a person's acknowledgement are each worth a new try at once. */
export function followRedBase(step: Step): void {
  const { run } = step;
  const isRaised = hasIncident(run, 'base-red');
  const red = run.baseRed;
  if (red && (!isRaised || red.sha !== run.baseSha || red.checks !== run.policy.checks))
    step.emit({ type: 'base-passed', checks: null });
  if (isRaised && !run.baseRed) withdrawIncidents(step, ({ cause }) => cause === 'base-red');
}

function baseFailed(step: Step, why: string, host: string | undefined): void {
  const { run } = step;
  const where = run.policy.hosts && { host: host ?? LOCAL };
  step.emit({ type: 'base-failed', ...where });
  const sync = modeOf(run).ownsBase
    ? ` A fix on ${run.cutFrom ?? run.defaultBranch} reaches it by: panefleet sync`
    : '';
  raiseIncident(step, {
    unit: null,
    text: `the run is held, and goes on by itself once the checks pass on BASE at ${shortSha(run.baseSha)}${where ? ` on host ${where.host}` : ''}: ${why}.${sync}`,
    cause: 'base-red',
    of: run.baseSha,
  });
}
