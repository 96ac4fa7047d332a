import { carryGithub } from '../delivery/carry-over.ts';
import { modeOf } from '../delivery/modes.ts';
import { isInBase } from '../delivery/state.ts';
import { carryProposal } from '../goals/planning.ts';
import { carryHosts } from '../hosts/carry-over.ts';
import { patternedBranch, unitOf } from '../lookup.ts';
import { carryPlans } from '../plans/memory.ts';
import type { Budget } from '../records.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { counted } from '../text.ts';
import { isFinished, isGoal, isPinned, type UnitState } from '../unit/states.ts';
import { raiseIncident } from './incidents.ts';
import { park as parkUnit } from './parks.ts';

/**
 * Unfinished units and parks go on in the next run, on their own branches and in their own worktrees,
 * with their answers and what they have spent. A head is verified and reviewed again, against the new BASE.
 * One that was delivered goes on as it is, for as long as its pull request is to be followed.
 * `lacks` are the units whose work the old run's BASE has, and the new one does not.
 */
export function carryOver(step: Step, old: Run, lacks: string[] = []): void {
  const awaited = new Set([...old.units.values()].flatMap((unit) => (isFinished(unit) ? [] : unit.after)));
  const carried = [...old.units.values()].filter(
    (unit) =>
      !isFinished(unit) ||
      (unit.state === 'answered' && (awaited.has(unit.id) || !unit.research?.read)) ||
      (unit.state === 'delivered' && !isInBase(unit) && modeOf(step.run).guest),
  );
  const ids = new Set(carried.map(({ id }) => id));
  for (const unit of carried) {
    const { id, task, agent, startSha, head, park } = unit;
    const home = startSha ? unit.home : step.run.id;
    const after = unit.after.filter((other) => ids.has(other));
    const branch = startSha ? unit.branch : patternedBranch(step.run, id);
    step.emit({ type: 'unit-added', unit: id, task, agent, after, home, branch });
    if (startSha) step.emit({ type: 'unit/branch-cut', unit: id, startSha, author: unit.author });
    const worktree = WORKTREES[unit.worktree];
    if (worktree) step.emit({ type: worktree, unit: id });
    if (head) step.emit({ type: 'unit/head-pinned', unit: id, head });
    // A code-closed unit is merged in this run only if this BASE has it.
    const lacking = lacks.includes(id);
    if (unit.mergeCommit && !lacking) step.emit({ type: 'unit/merged', unit: id, commit: unit.mergeCommit });
    if (unit.findings.length > 0) step.emit({ type: 'unit/findings-set', unit: id, findings: unit.findings });
    if (unit.triage) step.emit({ type: 'unit/triaged', unit: id, triage: unit.triage });
    if (unit.checkpoint) step.emit({ type: 'unit/checkpointed', unit: id, checkpoint: unit.checkpoint });
    if (unit.leaks.allowed.length > 0) {
      step.emit({ type: 'unit/leaks-suspected', unit: id, ids: unit.leaks.allowed });
      step.emit({ type: 'unit/leaks-allowed', unit: id });
    }
    if (unit.leaks.suspected.length > 0)
      step.emit({ type: 'unit/leaks-suspected', unit: id, ids: unit.leaks.suspected });
    for (const known of unit.answers) step.emit({ type: 'unit/answered', unit: id, ...known });
    if (unit.question) step.emit({ type: 'unit/question-left', unit: id, question: unit.question });
    if (unit.research) step.emit({ type: 'unit/researched', unit: id, text: unit.research.text });
    if (unit.research?.read) step.emit({ type: 'unit/read', unit: id });
    carryProposal(
      step,
      unit,
      (other) => isDone(old.units.get(other)) && !ids.has(other) && !lacks.includes(other),
    );
    for (const text of unit.replies) step.emit({ type: 'unit/replied', unit: id, text });
    for (const refusal of unit.allowed) step.emit({ type: 'unit/allowed', unit: id, refusal });
    for (const { what, name } of unit.refusals)
      step.emit({ type: 'unit/refused', unit: id, refusal: { what, name } });
    for (const [agent, folders] of Object.entries(unit.accounts))
      step.emit({ type: 'unit/account-set', unit: id, agent, folders });
    if (unit.tip && unit.tip !== head?.sha) step.emit({ type: 'unit/tip-set', unit: id, sha: unit.tip });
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
    else {
      const { state: to, rest, evidence } = unit;
      const begins = isFinished(unit)
        ? { to, rest: null, evidence }
        : { to: restart(unit, false), rest, evidence: null };
      step.emit({ type: 'unit/carried', unit: id, ...begins });
    }
    step.log(
      id,
      `carried over from ${old.id}, ${park ? `parked ${park.class}: ${park.why}` : unitOf(step.run, id).state}`,
    );
  }
  carryGithub(step, old);
  carryPlans(step, old);
  carryHosts(step, old);
  if (lacks.length > 0) {
    const text = `BASE lacks ${counted(lacks.length, 'unit')} that run ${old.id} merged into ${old.base}.`;
    const mend = modeOf(step.run).ownsBase ? ` To build on that work: panefleet init --from ${old.base}` : '';
    raiseIncident(step, { unit: null, cause: 'base-lacks', of: old.id, text: text + mend });
  }
  parkForLacks(step, old, new Set(lacks));
}

const isDone = (unit?: Unit): boolean => unit !== undefined && (isInBase(unit) || unit.state === 'answered');

const WORKTREES = {
  none: null,
  present: 'unit/worktree-made',
  retiring: 'unit/worktree-retiring',
  retired: 'unit/worktree-retired',
} as const satisfies Record<Unit['worktree'], unknown>;

/** Nothing is built without what it comes after. */
function parkForLacks(step: Step, old: Run, lacks: Set<string>): void {
  const isLeftBehind = (other: Unit) =>
    lacks.has(other.id) || !(isInBase(other) || other.state === 'answered' || step.run.units.has(other.id));
  for (const unit of step.run.units.values()) {
    const missing = unitOf(old, unit.id)
      .after.map((id) => unitOf(old, id))
      .find(isLeftBehind);
    if (!missing || unit.startSha || (unit.park && !unit.park.dependency)) continue;
    const where = isInBase(missing) ? `merged into ${old.base} and not` : `${missing.state}, and not merged`;
    parkUnit(step, unit, {
      class: 'needs-human',
      why: `it comes after ${missing.id}, which is ${where} into ${step.run.base}`,
    });
  }
}

/** A new run starts no pane unasked, but what a park interrupted goes on when it is lifted. */
function restart(unit: Unit, parked: boolean): UnitState {
  if (isPinned(unit)) return 'verifying';
  if (parked || unit.state === 'rejected') return unit.state;
  if (isGoal(unit)) return unit.state === 'planning' ? 'unplanned' : unit.state;
  return unit.startSha ? 'stopped' : 'queued';
}
