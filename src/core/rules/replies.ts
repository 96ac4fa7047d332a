import { requirePlanner } from '../goals/planning.ts';
import { builderOf, panesOf, workersOf } from '../lookup.ts';
import { refused } from '../problem.ts';
import { isLanding } from '../queue/state.ts';
import { converses, writes } from '../roles.ts';
import type { Attempt, Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { oneLine } from '../text.ts';
import { isGoal } from '../unit/states.ts';
import type { UnitView } from '../view/types.ts';
import { whyLimited } from './accounts.ts';
import { refusalsBehind } from './allowing.ts';
import { needsGrant } from './budgets.ts';
import { isUntouched, tellNext, toResume } from './conversations.ts';
import { closeWorkers, requireNotLanding } from './ending.ts';
import { grantOneMore, unpark } from './parks.ts';
import { answer } from './questions.ts';
import { requireBuilder } from './refusals.ts';
// The person outranks the pipeline: their words are taken in any state, and spend no budget.

export function replyWay(unit: Unit): UnitView['reply'] {
  if (unit.mergeCommit) return 'follow-up';
  if (
    workersOf(unit).some(({ asked }) => asked) ||
    unit.park?.questions ||
    (unit.question && (unit.park?.class ?? 'needs-human') === 'needs-human') ||
    refusalsBehind(unit).length > 0
  )
    return 'answer';
  if (workersOf(unit).some(converses)) return 'message';
  if (isGoal(unit)) return 'continue';
  return unit.state === 'held' || (!unit.park && !unit.startSha && !unit.attempts.some(writes))
    ? 'note'
    : 'continue';
}

export function reply(
  step: Step,
  unit: Unit,
  { text, typed }: { text: string; typed?: boolean },
  by: string,
): void {
  const way = replyWay(unit);
  if (way === 'follow-up')
    throw refused(`${unit.id} has just been merged.\nReply again, to start a unit that follows it.`);
  requireNotLanding(step.run, unit);
  (isGoal(unit) ? requirePlanner : requireBuilder)(step.run, unit);
  if (needsGrant(step.run, unit)) grantOneMore(step, unit, oneLine(text, 200), by);
  if (way === 'answer' && !typed) return answer(step, unit, text, by);
  step.emit({ type: 'unit/replied', unit: unit.id, text });
  step.log(unit.id, `reply by ${by}: ${text}`);
  const builder = workersOf(unit).find(converses);
  // Only a CLI that keeps a record shows what has reached its model.
  if (typed && builder?.conversation) step.emit({ type: 'attempt/typed', attempt: builder.key, text });
  if (typed) return;
  tellNext(step, unit, text);
  if (unit.opening === 'reopened') step.emit({ type: 'unit/opening-set', unit: unit.id, opening: null });
  if (way !== 'note' || unit.reviewedSha) takeUp(step, unit, `${by} replied`);
}

export function reopen(step: Step, unit: Unit, by: string): void {
  const why = whyNoReopen(step.run, unit);
  if (why) throw refused(why);
  step.emit({ type: 'unit/opening-set', unit: unit.id, opening: 'reopened' });
  step.log(unit.id, `its conversation is reopened by ${by}`);
  takeUp(step, unit, `reopened by ${by}`);
}

function whyNoReopen(run: Run, unit: Unit): string | null {
  const { id } = unit;
  const write = `panefleet reply ${id} TEXT`;
  if (isGoal(unit)) return `No planner is on ${id}.\nTo go on with its conversation: ${write}`;
  if (unit.mergeCommit || isLanding(run, unit))
    return `${id} is merged.\nTo start a unit that follows it: ${write}`;
  if (panesOf(unit).some(writes)) return `${id} has a builder already.\nTo enter it: panefleet attach ${id}`;
  if (!unit.attempts.some(writes))
    return `No builder has worked on ${id} in this run.\nTo start one: ${unit.startSha ? write : `panefleet dispatch ${id}`}`;
  if (!toResume({ ...unit, opening: 'reopened' }))
    return `The builder of ${id} left no conversation to go on with.\nTo write to a fresh one: ${write}`;
  if (unit.park)
    return `${id} is parked: ${oneLine(unit.park.why, 200)}\nTo go on with its conversation: ${write}`;
  return whyLimited(run, unit, builderOf(run, unit));
}

export function attended(step: Step, attempt: Attempt, on: boolean): void {
  if (attempt.attached !== on) step.emit({ type: 'attempt/attended', attempt: attempt.key, on });
}

/** Its model may take minutes to answer, and the person need not stay for that. */
export function spokenTo(step: Step, attempt: Attempt): void {
  if (isUntouched(attempt) && !attempt.end) step.emit({ type: 'attempt/worked', attempt: attempt.key });
}

function takeUp(step: Step, unit: Unit, why: string): void {
  closeWorkers(step, unit, why);
  if (unit.verdicts.some((verdict) => !verdict.void && verdict.sha === unit.head?.sha))
    step.log(unit.id, 'its verdicts are void');
  if (unit.head) step.emit({ type: 'unit/verdicts-voided', unit: unit.id });
  if (unit.park) unpark(step, unit, why);
  if (isGoal(unit)) return step.move(unit, 'planning');
  if (unit.state !== 'held' && unit.state !== 'triaging') step.move(unit, 'held');
}
