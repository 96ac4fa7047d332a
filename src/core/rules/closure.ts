import { isAssist } from '../github/assists.ts';
import type { InputOf } from '../inputs.ts';
import { unitOf } from '../lookup.ts';
import type { Attempt, End, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { workerDied } from './deaths.ts';
import { raiseIncident, withdrawIncidents } from './incidents.ts';
import { park } from './parks.ts';
import { reviewerReported } from './reviews.ts';
import { gauge, poolOf } from './slots.ts';
import { triagerReported } from './triage.ts';
import { builderReported } from './verification.ts';

/** Only verified closure frees a slot, and only then does the unit move on from the attempt. */
export function closureTried(step: Step, attempt: Attempt, { survivors, trouble }: InputOf<'closure'>): void {
  const { run } = step;
  const { end, key } = attempt;
  if (!end) return;
  const unit = unitOf(run, attempt.unit);
  const stuck = `the closure of ${key} cannot be verified, so it keeps its slot`;
  if (trouble || survivors.length > 0) {
    if (attempt.stuck) return;
    step.emit({ type: 'attempt/stuck', attempt: key });
    const why = trouble ?? `${survivors.join(', ')} would not end`;
    return raiseIncident(step, { unit: unit.id, text: `${stuck}: ${why}` });
  }
  step.emit({ type: 'attempt/closed', attempt: key });
  if (attempt.stuck) withdrawIncidents(step, ({ text }) => text.startsWith(stuck));
  const pane = attempt.pane ? `pane ${attempt.pane.id} closed, verified` : 'slot released';
  step.log(unit.id, `${end.why} · ${pane} · ${gauge(run, poolOf(attempt.role))}`);
  settle(step, unit, attempt, end);
}

function settle(step: Step, unit: Unit, attempt: Attempt, end: End): void {
  // The review of a rival pull request is no step of the unit's own.
  if (isAssist(attempt)) return;
  const leavesBuilding = attempt.role === 'builder' && unit.state === 'building';
  switch (end.kind) {
    case 'reported':
      if (unit.spent.deaths > 0) step.emit({ type: 'unit/spent', unit: unit.id, budget: 'deaths', count: 0 });
      if (unit.lastError) step.emit({ type: 'unit/error-set', unit: unit.id, error: null });
      if (end.report.kind === 'done') builderReported(step, unit, end.report);
      else if (end.report.kind === 'verdict') reviewerReported(step, unit, attempt, end.report);
      else triagerReported(step, unit, end.report);
      break;
    case 'parked':
      if (stillWanted(unit, attempt)) park(step, unit, end.park);
      break;
    case 'died':
      if (leavesBuilding) step.move(unit, 'stopped');
      if (leavesBuilding || stillWanted(unit, attempt)) workerDied(step, unit, attempt, end);
      break;
    case 'interrupted':
    case 'closed':
      if (leavesBuilding) step.move(unit, 'stopped', end.kind);
      break;
  }
}

/** Whether the unit is still at the step that this attempt was started for. */
function stillWanted(unit: Unit, { role, sha }: Attempt): boolean {
  if (role === 'reviewer') return unit.state === 'reviewing' && sha === unit.head?.sha;
  return unit.state === (role === 'builder' ? 'building' : 'triaging');
}
