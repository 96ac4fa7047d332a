import { plannerReported } from '../goals/planning.ts';
import { leavePool } from '../hosts/homes.ts';
import { isUnreachable } from '../hosts/lookup.ts';
import type { InputOf } from '../inputs.ts';
import { unitOf } from '../lookup.ts';
import { unhandled } from '../problem.ts';
import type { End } from '../records.ts';
import type { FinalReport } from '../reports.ts';
import { isAssist, poolOf, ROLES, writes } from '../roles.ts';
import type { Attempt, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { oneLine } from '../text.ts';
import { isPinned } from '../unit/states.ts';
import { manifestFaults } from './claims.ts';
import { isUntouched, tellNext } from './conversations.ts';
import { workerDied } from './deaths.ts';
import { branchMoved } from './drift.ts';
import { raiseIncident, withdrawIncidents } from './incidents.ts';
import { park } from './parks.ts';
import { awaitsGoAhead, openQuestion } from './questions.ts';
import { retire } from './retirement.ts';
import { reviewerReported } from './reviews.ts';
import { sendBack } from './routing.ts';
import { gauge } from './slots.ts';
import { triagerReported } from './triage.ts';
import { builderReported } from './verification.ts';

/** Only verified closure frees a slot, and only then does the unit move on from the attempt. */
export function closureTried(step: Step, attempt: Attempt, closure: InputOf<'closure'>): void {
  const { survivors, doubtful, trouble, tip } = closure;
  const { run } = step;
  const { end, key } = attempt;
  if (!end || isUnreachable(run, attempt)) return;
  const unit = unitOf(run, attempt.unit);

  if (trouble || survivors.length > 0) {
    if (attempt.stuck) return;
    step.emit({ type: 'attempt/stuck', attempt: key });
    const why = trouble ?? `${survivors.join(', ')} would not end`;
    return raiseIncident(step, {
      unit: unit.id,
      cause: 'stuck',
      of: key,
      text: `the closure of ${key} cannot be verified, so it keeps its slot: ${why}`,
    });
  }
  step.emit({ type: 'attempt/closed', attempt: key });
  if (attempt.stuck) withdrawIncidents(step, ({ cause, of }) => cause === 'stuck' && of === key);
  const proof = doubtful ? `unverified: the system hides whose pid ${doubtful.join(', ')} is` : 'verified';
  const pane = attempt.pane ? `pane ${attempt.pane.id} closed, ${proof}` : 'slot released';
  step.log(unit.id, `${end.why} · ${pane} · ${gauge(run, poolOf(attempt.role))}`);
  leavePool(step, attempt);
  followEnd(step, unit, attempt, end);
  if (!tip || !writes(attempt)) return;
  // Until now a worker that was spoken to could have made any commit; from here on, only a person can.
  if (unit.head && isPinned(unit))
    branchMoved(step, { unit: unit.id, pinned: unit.head.sha, head: tip, byHand: isUntouched(attempt) });
  if (unit.tip !== tip) step.emit({ type: 'unit/tip-set', unit: unit.id, sha: tip });
}

export function followEnd(step: Step, unit: Unit, attempt: Attempt, end: End): void {
  // The review of a rival pull request is no step of the unit's own.
  if (isAssist(attempt)) return;
  const leavesBuilding = writes(attempt) && stillWanted(unit, attempt);
  for (const text of attempt.unheard) tellNext(step, unit, text);
  if (leavesBuilding && end.kind === 'reported' && attempt.unheard.length > 0) {
    step.log(unit.id, 'it reported before a reply reached it, so its conversation goes on');
    return step.move(unit, 'held');
  }
  const question =
    leavesBuilding && end.kind !== 'reported' && end.kind !== 'parked' && openQuestion(unit, attempt);
  if (question) step.emit({ type: 'unit/question-left', unit: unit.id, question });
  if (leavesBuilding && isUntouched(attempt) && end.kind !== 'reported') return putBack(step, unit);
  switch (end.kind) {
    case 'reported':
      if (unit.spent.deaths > 0) step.emit({ type: 'unit/spent', unit: unit.id, budget: 'deaths', count: 0 });
      if (unit.lastError) step.emit({ type: 'unit/error-set', unit: unit.id, error: null });
      return takeReport(step, unit, attempt, end.report);
    case 'parked':
      if (stillWanted(unit, attempt)) park(step, unit, end.park);
      break;
    case 'died':
      if (leavesBuilding) step.move(unit, 'stopped');
      if (leavesBuilding || stillWanted(unit, attempt)) workerDied(step, unit, attempt, end);
      break;
    case 'given-up':
      if (leavesBuilding) step.move(unit, 'held');
      break;
    case 'limited':
      break;
    case 'interrupted':
    case 'closed':
      if (leavesBuilding) step.move(unit, 'stopped', end.kind);
      break;
    default:
      unhandled(end);
  }
}

function takeReport(step: Step, unit: Unit, attempt: Attempt, report: FinalReport): void {
  switch (report.kind) {
    case 'done':
      if (unit.task.kind === 'research') return researched(step, unit, report.summary);
      if (awaitsGoAhead(unit))
        return sendBack(step, unit, 'verification', [
          'No plan was agreed. Propose yours, and wait for the answer.',
        ]);
      return builderReported(step, unit, report);
    case 'verdict':
      return reviewerReported(step, unit, attempt, report);
    case 'proposed':
      return plannerReported(step, unit, attempt, report.plan);
    case 'triaged':
      return triagerReported(step, unit, report);
    default:
      return unhandled(report);
  }
}

/** Its conversation was opened and closed again, so its work stands as it was reported. */
function putBack(step: Step, unit: Unit): void {
  const last = unit.attempts.findLast((attempt) => writes(attempt) && !isUntouched(attempt));
  // It may have been handed a debt while it waited for a slot.
  const criteria = unit.task.criteria.map(({ id }) => id);
  const findings = unit.head && unit.findings.length === 0 ? manifestFaults(criteria, unit.head.claims) : [];
  if (findings.length > 0) step.emit({ type: 'unit/findings-set', unit: unit.id, findings });
  if (last?.end?.kind !== 'reported' || unit.findings.length > 0)
    return step.move(unit, unit.findings.length > 0 ? 'rejected' : 'stopped');
  if (unit.head) step.emit({ type: 'unit/tip-set', unit: unit.id, sha: unit.head.sha });
  step.move(unit, unit.research ? 'answered' : 'verifying');
  if (unit.research) retire(step, unit);
}

function researched(step: Step, unit: Unit, text: string): void {
  const asked = unit.replies.length > 0 ? `> ${oneLine(unit.replies.at(-1) ?? '')}` : '---';
  const whole =
    unit.research && unit.research.text !== text ? [unit.research.text, asked, text].join('\n\n') : text;
  step.emit({ type: 'unit/researched', unit: unit.id, text: whole });
  step.move(unit, 'answered');
  step.log(unit.id, `answered: ${oneLine(text, 400)}`);
  retire(step, unit);
}

/** Whether the unit is still at the step that this attempt was started for. */
const stillWanted = (unit: Unit, { role, sha }: Attempt): boolean =>
  unit.state === ROLES[role].state && (!ROLES[role].judgesHead || sha === unit.head?.sha);
