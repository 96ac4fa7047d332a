import { reachableAttempts } from '../hosts/lookup.ts';
import { unitOf, wakingTime } from '../lookup.ts';
import { perState } from '../per-state.ts';
import type { Park } from '../records.ts';
import { poolOf } from '../roles.ts';
import type { Attempt, Run } from '../state.ts';
import type { Step } from '../step.ts';
import type { Pool } from '../words.ts';
import { refusalMet } from './allowing.ts';
import { isUntouched } from './conversations.ts';
import { pauseAgent } from './deaths.ts';
import { endAttempt } from './ending.ts';
import { unpark } from './parks.ts';
import { openQuestion } from './questions.ts';
import { needsPerson } from './stalls.ts';
import { workWaits } from './starting.ts';

// A pane that waits for a person keeps its slot only for as long as that costs nobody, or a person is at it.

/** Time for the CLI's record to show that a dialog is a question, and for a person who is watching to pick. */
const DIALOG_GRACE_MS = 20_000;

/** Time for the record to show what a person said just before they left. */
const LEFT_MS = 5000;

export function endWaits(step: Step): void {
  const { run } = step;
  const now = wakingTime(run, step.now);
  const limitMs = (run.policy.limits.questionMinutes ?? Infinity) * 60_000;
  for (const attempt of reachableAttempts(run)) {
    const { asked, stall, role } = attempt;
    if (isUntouched(attempt) && !attempt.attached && attempt.nudged > 0 && now - attempt.nudged >= LEFT_MS)
      endAttempt(step, attempt, { kind: 'closed', why: 'it was left with nothing said' });
    const since = waitsSince(attempt);
    if (since === null) continue;
    if (now - since >= limitMs) {
      const why = asked
        ? `no answer within limits.questionMinutes to: ${asked.questions.join(' / ')}`
        : `the ${role} waited longer than limits.questionMinutes for a person: ${stall?.detail}`;
      parkWaiting(step, attempt, 'nobody answered', { why });
    } else if (!asked && stall?.kind !== 'errored' && now - since >= DIALOG_GRACE_MS) giveWay(step, attempt);
  }
}

/** An agent that can be resumed loses nothing by it. */
export function giveWayToWork(step: Step): void {
  for (const attempt of reachableAttempts(step.run))
    if (attempt.asked && attempt.conversation && waitsSince(attempt) !== null) giveWay(step, attempt);
}

/** Closes the pane, and keeps on the unit what it asked and what its dialog wanted. */
export function parkWaiting(
  step: Step,
  attempt: Attempt,
  why: string,
  reason: Pick<Park, 'why' | 'spent'>,
): void {
  const { stall, wanted } = attempt;
  if (isUntouched(attempt)) return endAttempt(step, attempt, { kind: 'closed', why });
  if (wanted && stall?.kind === 'dialog') refusalMet(step, attempt, { refusal: wanted });
  const open = openQuestion(unitOf(step.run, attempt.unit), attempt);
  endAttempt(step, attempt, { kind: 'parked', why, park: { class: 'needs-human', ...reason, ...open } });
}

function giveWay(step: Step, attempt: Attempt): void {
  const { run } = step;
  const { asked, stall, role, agent } = attempt;
  if (!run.autopilot || !(attempt.conversation || stall?.kind === 'dialog') || !isWanted[poolOf(role)](run))
    return;
  const why = asked
    ? `the ${role} asks: ${asked.questions.join(' / ')}`
    : `the ${role} waits for a person: ${stall?.detail}`;
  // A dialog before any work, such as a login, would park the whole backlog unit by unit.
  const twin =
    !asked &&
    !attempt.worked &&
    [...run.units.values()].find(
      ({ park, attempts }) => park?.why === why && attempts.at(-1)?.agent === agent,
    );
  if (!twin) return parkWaiting(step, attempt, 'its slot went to other work', { why });
  pauseAgent(step, agent, [twin.id, attempt.unit], stall?.detail ?? '');
  endAttempt(step, attempt, { kind: 'interrupted', why });
  unpark(step, twin, `the dialog is ${agent}'s own`);
}

/** Asked for every pane that waits, and answered by a look at every unit. */
const isWanted: Record<Pool, (run: Run) => boolean> = {
  builders: perState((run) => workWaits(run, 'builders')),
  reviewers: perState((run) => workWaits(run, 'reviewers')),
};

function waitsSince(attempt: Attempt): number | null {
  const { asked, stall, nudged, end, attached } = attempt;
  if (end || attached) return null;
  return asked?.since ?? (stall && needsPerson(attempt) ? Math.max(stall.since, nudged) : null);
}
