import { carryGithub } from '../github/carry-over.ts';
import { unitOf } from '../lookup.ts';
import type { Budget, Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { counted } from '../text.ts';
import type { UnitState } from '../words.ts';
import { isPinned } from './drift.ts';
import { raiseIncident } from './incidents.ts';
import { park as parkUnit } from './parks.ts';

/**
 * Unfinished units and parks go on in the next run, on their own branches and in their own worktrees,
 * with their answers and what they have spent. A head is verified and reviewed again, against the new BASE.
 * `lacks` are the units that the old run merged, and that the new BASE does not have.
 */
export function carryOver(step: Step, old: Run, lacks: string[] = []): void {
  const carried = [...old.units.values()].filter(({ state }) => state !== 'merged' && state !== 'delivered');
  const ids = new Set(carried.map(({ id }) => id));
  for (const unit of carried) {
    const { id, task, agent, startSha, head, park } = unit;
    const home = startSha ? unit.home : step.run.id;
    step.emit({
      type: 'unit-added',
      unit: id,
      task,
      agent,
      after: unit.after.filter((other) => ids.has(other)),
      home,
    });
    if (startSha) step.emit({ type: 'unit/branch-cut', unit: id, startSha, author: unit.author });
    if (unit.worktree !== 'none')
      step.emit({ type: 'unit/worktree-set', unit: id, worktree: unit.worktree, kept: null });
    if (head) step.emit({ type: 'unit/head-pinned', unit: id, head });
    // A code-closed unit is merged in this run only if this BASE has it.
    const lacking = lacks.includes(id);
    if (unit.mergeCommit && !lacking) step.emit({ type: 'unit/merged', unit: id, commit: unit.mergeCommit });
    if (unit.findings.length > 0) step.emit({ type: 'unit/findings-set', unit: id, findings: unit.findings });
    if (unit.triage) step.emit({ type: 'unit/triaged', unit: id, triage: unit.triage });
    if (unit.checkpoint) step.emit({ type: 'unit/checkpointed', unit: id, checkpoint: unit.checkpoint });
    for (const known of unit.answers) step.emit({ type: 'unit/answered', unit: id, ...known });
    for (const grant of unit.grants) step.emit({ type: 'unit/granted', unit: id, grant });
    for (const [budget, count] of Object.entries(unit.spent) as [Budget, number][]) {
      if (count > 0) step.emit({ type: 'unit/spent', unit: id, budget, count });
    }
    if (park)
      step.emit({
        type: 'unit/parked',
        unit: id,
        park: { ...park, from: lacking ? 'verifying' : restart({ ...unit, state: park.from }, true) },
      });
    else step.move(unitOf(step.run, id), restart(unit, false), unit.rest);
    step.log(
      id,
      `carried over from ${old.id}, ${park ? `parked ${park.class}: ${park.why}` : unitOf(step.run, id).state}`,
    );
  }
  carryGithub(step, old);
  if (lacks.length > 0) pointOutLacks(step, old, lacks);
}

/** Merged work is not left behind in silence, and nothing is built without what it comes after. */
function pointOutLacks(step: Step, old: Run, lacks: string[]): void {
  raiseIncident(step, {
    unit: null,
    text: `BASE lacks ${counted(lacks.length, 'unit')} that run ${old.id} merged into ${old.base}. To build on that work: panefleet init --from ${old.base}`,
  });
  for (const unit of step.run.units.values()) {
    const missing = unitOf(old, unit.id).after.find((other) => lacks.includes(other));
    if (missing === undefined || unit.startSha || (unit.park && !unit.park.dependency)) continue;
    const why = `it comes after ${missing}, which is merged into ${old.base} and not into ${step.run.base}`;
    parkUnit(step, unit, { class: 'needs-human', why });
  }
}

/** A new run starts no pane unasked, but what a park interrupted goes on when it is lifted. */
function restart(unit: Unit, parked: boolean): UnitState {
  if (isPinned(unit)) return 'verifying';
  if (parked || unit.state === 'rejected') return unit.state;
  return unit.startSha ? 'stopped' : 'queued';
}
