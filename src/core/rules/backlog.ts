import { isInBase } from '../delivery/state.ts';
import { pinFrom } from '../hosts/placing.ts';
import type { PreparedCommand } from '../inputs.ts';
import { branchOf, builderOf, panesOf, patternedBranch, standingOf, unitOf } from '../lookup.ts';
import { someOf } from '../plans/lines.ts';
import { badInput, refused } from '../problem.ts';
import type { Criterion, Task } from '../records.ts';
import type { NewTask } from '../results.ts';
import { ROLES } from '../roles.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { isGoal, isPinned } from '../unit/states.ts';
import { MOST_CRITERIA } from '../words.ts';
import { personsHead } from './by-hand.ts';
import { requireOrder } from './dependencies.ts';
import { dispatch } from './dispatch.ts';
import { closeWorkers, requireNotLanding } from './ending.ts';
import { requireId } from './ids.ts';
import { withdrawGoAhead } from './questions.ts';
import { requireBuilder } from './refusals.ts';
import { describeCriteria, pinOf, withCriteria } from './task.ts';

type Addition = Omit<Extract<PreparedCommand, { type: 'add' }>, 'type'>;

type Edit = Extract<PreparedCommand, { type: 'edit' }>;

export function addUnit(step: Step, addition: Addition): void {
  const { run } = step;
  const { unit: id, task: asked, agent, after, adoption } = addition;
  requireAddable(run, addition);
  const task = taskOf(id, asked);
  queueUnit(step, { unit: id, task, agent, after });
  const unit = unitOf(run, id);
  if (adoption && task.adopted) {
    step.emit({ type: 'unit/branch-cut', unit: id, startSha: adoption.startSha, author: adoption.author });
    step.emit({ type: 'unit/head-pinned', unit: id, head: personsHead(run, unit, task.adopted) });
    step.log(id, `it adopts the commits up to ${shortSha(task.adopted)}`);
    if (adoption.whole) step.emit({ type: 'unit/worktree-made', unit: id });
    if (adoption.whole) return step.move(unit, 'verifying');
  }
  if (addition.dispatch) dispatch(step, [unit]);
}

export function taskOf(id: string, { listed, given, ...rest }: NewTask): Task {
  return withCriteria({ ...rest, criteria: [] }, criteriaFrom(id, listed, given));
}

/** For an addition that is known to be in order. */
export function queueUnit(
  step: Step,
  { unit, task, agent, after }: Pick<Addition, 'unit' | 'agent' | 'after'> & { task: Task },
): void {
  const { run } = step;
  const added = { unit, task, agent: agent ?? null, after: [...new Set(after)] };
  step.emit({ type: 'unit-added', ...added, home: run.id, branch: patternedBranch(run, unit) });
  step.log(unit, `queued${after.length > 0 ? ` after ${someOf(after)}` : ''} · ${task.title}`);
}

export function requireAddable(run: Run, { unit: id, task, agent, after, dispatch }: Addition): void {
  if (task.verification.length > 0 && run.finishedMissions.includes(id))
    throw refused(`${id} is DONE: an earlier run finished it.\nFor more work: panefleet mission new ID`);
  requireNewId(run, id);
  if (task.host) pinFrom(run, task.host);
  if (patternedBranch(run, id) === run.base)
    throw badInput(`The branch of ${id} would be BASE.\nChoose another id.`);
  requireOrder(run, id, after);
  if (dispatch) requireBuilder(run, { id, agent: agent ?? null });
}

/** Whatever is refused is refused before anything changes. */
export function editUnit(step: Step, unit: Unit, { task, agent, model, host, after }: Edit): void {
  if (standingOf(unit) === 'merged')
    throw refused(
      `${unit.id} is merged already.\nTo start a unit that follows it: panefleet reply ${unit.id} TEXT`,
    );
  if (after?.length && isGoal(unit)) throw badInput(`${unit.id} is a goal, and waits for nothing.`);
  if (after) requireOrder(step.run, unit.id, after);
  const pin = host && pinFrom(step.run, host);
  const isRewritten = task !== undefined && task.prompt !== unit.task.prompt;
  if (!isRewritten && !agent && !model && !host && !after) return;
  if (panesOf(unit).some(({ role }) => !ROLES[role].judgesHead)) {
    throw refused(
      `A worker is on ${unit.id}, and its task is pinned.\nClose it first: panefleet close ${unit.id}`,
    );
  }
  const late =
    unit.head && after?.find((other) => !unit.after.includes(other) && !isInBase(unitOf(step.run, other)));
  if (late && isPinned({ state: standingOf(unit) }))
    throw refused(
      `${unit.id} is built already, without ${late}.\nTo have it built further first: panefleet reply ${unit.id} TEXT`,
    );
  requireNotLanding(step.run, unit);
  // A model is one CLI's word, and means nothing to another.
  const { model: former, ...plain } = unit.task;
  if (model || (former && agent && agent !== builderOf(step.run, unit)))
    step.emit({ type: 'unit/task-set', unit: unit.id, task: { ...plain, ...(model && { model }) } });
  const { host: _, ...unpinned } = unit.task;
  if (host)
    step.emit({ type: 'unit/task-set', unit: unit.id, task: { ...unpinned, ...(pin && { host: pin }) } });
  if (agent || after)
    step.emit({
      type: 'unit/replanned',
      unit: unit.id,
      agent: agent ?? unit.agent,
      after: [...new Set(after ?? unit.after)],
    });
  const changes = [
    agent && `agent ${agent}`,
    model && `model ${model}`,
    host && `host ${host}`,
    after && `after ${after.join(', ') || 'nothing'}`,
  ].filter(Boolean);
  if (changes.length > 0) step.log(unit.id, `edited: ${changes.join(' · ')}`);
  if (isRewritten) rewrite(step, unit, task);
}

/** Criteria that did not come from the old prompt's own list stay: a debt is never dropped. */
function rewrite(step: Step, unit: Unit, edit: Pick<NewTask, 'prompt' | 'title' | 'listed'>): void {
  const state = standingOf(unit);

  const kept = unit.task.criteria.filter(({ listed }) => !listed);
  const blank: Task = { ...unit.task, prompt: edit.prompt, title: edit.title, criteria: [] };
  const task = withCriteria(blank, [...criteriaFrom(unit.id, edit.listed, []), ...kept]);
  step.emit({ type: 'unit/task-set', unit: unit.id, task });
  step.log(
    unit.id,
    `task edited, now ${shortSha(pinOf(task))} with ${describeCriteria(task)} · ${task.title}`,
  );
  withdrawGoAhead(step, unit);
  // Its conversation is about the old task.
  step.emit({ type: 'unit/opening-set', unit: unit.id, opening: 'fresh' });
  if (state === 'answered') step.move(unit, 'held');
  if (isGoal(unit)) step.move(unit, 'planning');
  if (!unit.head) return;

  closeWorkers(step, unit, 'its task was edited');
  if (unit.verdicts.length > 0) step.log(unit.id, 'its verdicts are void');
  step.emit({ type: 'unit/verdicts-voided', unit: unit.id });
  const findings = ['The task was rewritten after this work was reported. Bring the work in line with it.'];
  step.emit({ type: 'unit/findings-set', unit: unit.id, findings });
  if (state !== 'held') step.move(unit, 'rejected');
}

/** The unit's panes must be closed first. Its branch and worktree stay. */
export function dropUnit(step: Step, unit: Unit): void {
  requireDroppable(step.run, unit);
  if (panesOf(unit).length > 0)
    throw refused(`${unit.id} has a live pane.\nClose it first: panefleet close ${unit.id}`);
  step.emit({ type: 'unit/dropped', unit: unit.id });
  step.log(unit.id, unit.startSha ? `dropped · its work stays on ${branchOf(unit)}` : 'dropped');
}

export function requireDroppable(run: Run, unit: Unit): void {
  requireNotLanding(run, unit);
  if (unit.mergeCommit) throw refused(`${unit.id} is merged, so it cannot be withdrawn.`);
  const waiting = [...run.units.values()].filter(({ after }) => after.includes(unit.id)).map(({ id }) => id);
  if (waiting.length > 0) {
    throw refused(
      `${waiting.join(', ')} must come after ${unit.id}.\nDrop that first: panefleet drop ${waiting[0]}`,
    );
  }
  const debt = unit.task.criteria.find(({ from }) => from && !run.dropped.has(from.unit));
  if (debt?.from) {
    throw refused(
      `${unit.id} owes ${debt.from.id} of ${debt.from.unit}, and a debt is never dropped.\nTo set it aside: panefleet park ${unit.id} --class out-of-scope --why TEXT`,
    );
  }
}

/** Branch and folder names that differ only in case collide on macOS. */
export function requireNewId(run: Run, id: string): void {
  requireId('unit', id);
  const same = (unit: Unit) => unit.id.length === id.length && unit.id.toLowerCase() === id.toLowerCase();
  const twin = [...run.units.values()].find(same);
  if (twin)
    throw badInput(
      `There is already a unit ${twin.id}.\nChoose another id, or rewrite it: panefleet edit ${twin.id}`,
    );
  const former = [...run.dropped.values()].find(
    (unit) => same(unit) && unit.attempts.length + Number(!!unit.startSha) > 0,
  );
  if (former) throw badInput(`${former.id} was dropped, and its branch keeps that name.\nChoose another id.`);
}

function criteriaFrom(id: string, listed: string[], given: string[]): Omit<Criterion, 'id'>[] {
  const count = listed.length + given.length;
  if (count > MOST_CRITERIA)
    throw badInput(
      `${id} has ${count} criteria, and the limit is ${MOST_CRITERIA}.\nSplit it into several units.`,
    );
  return [...listed.map((text) => ({ text, listed: true })), ...given.map((text) => ({ text }))];
}
