import { deliveryOf } from '../delivery/delivery.ts';
import { builderOf, panesOf, triagerOf, unitsIn } from '../lookup.ts';
import type { AttemptStart } from '../records.ts';
import { type Role, writes } from '../roles.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { autopilotPicks } from './autopilot.ts';
import { unmetDependencies } from './dependencies.ts';
import { agentIsPaused } from './incidents.ts';
import { whyBudgetIsSpent } from './limits.ts';
import { openSeats } from './reviews.ts';
import { freeSlots, whyNoSlot } from './slots.ts';

/**
 * The only place where a pane is reserved, so the only one that has to hold the cap. Work in hand comes
 * first: reviewers, triagers, what a person asked for, then what autopilot picks.
 */
export function startWorkers(step: Step): void {
  const { run } = step;
  if (whyBudgetIsSpent(run)) return;
  if (freeSlots(run, 'reviewers') > 0) startJudges(step);
  if (freeSlots(run, 'builders') > 0) startBuilders(step);
}

/** Why a builder cannot start on this unit now. */
export function whyHeld(run: Run, unit: Unit): string | null {
  return whyUnready(run, unit) ?? whyBudgetIsSpent(run) ?? whyNoSlot(run, 'builders');
}

/** One writer per unit: a builder starts only when every earlier pane of the unit is verified closed. */
function whyUnready(run: Run, unit: Unit): string | null {
  if (panesOf(unit).length > 0) return 'its last pane is still closing';
  if (unit.worktree === 'retiring') return 'its worktree is being retired';
  if (!builderOf(run, unit)) return 'no agent is on PATH, and the config names no builder';
  const waits = unmetDependencies(run, unit);
  return waits.length > 0 ? `it comes after ${waits.map(({ id }) => id).join(', ')}, not merged yet` : null;
}

function startBuilders(step: Step): void {
  const { run } = step;
  for (const unit of [...unitsIn(run, 'held'), ...autopilotPicks(run)]) {
    if (freeSlots(run, 'builders') === 0) return;
    const agent = builderOf(run, unit);
    if (!agent || whyUnready(run, unit)) continue;
    const budgeted = unit.state !== 'held' || !unit.attempts.some(writes);
    step.move(unit, 'building');
    // Before it is made again, or a crash in between would leave a worktree that nothing ever retires.
    if (unit.worktree === 'retired') step.emit({ type: 'unit/worktree-made', unit: unit.id });
    reserve(step, unit, { role: 'builder', agent, sha: null, seat: null, budgeted });
  }
}

function startJudges(step: Step): void {
  const { run } = step;
  const start = (unit: Unit, role: Role, agent: string | null, sha: string | null, seat: number | null) => {
    if (agent && !unit.awaitsBase && freeSlots(run, 'reviewers') > 0 && !agentIsPaused(run, agent)) {
      reserve(step, unit, { role, agent, sha, seat, budgeted: true });
    }
  };
  for (const unit of unitsIn(run, 'reviewing')) {
    for (const { seat, agent } of openSeats(unit))
      start(unit, 'reviewer', agent, unit.head?.sha ?? null, seat);
  }
  for (const unit of unitsIn(run, 'triaging')) {
    if (panesOf(unit).length === 0) start(unit, 'triager', triagerOf(run, unit), run.baseSha, null);
  }
  for (const unit of deliveryOf(run).assistsDue(run)) {
    start(unit, 'reviewer', run.policy.reviewers[0] ?? triagerOf(run, unit), run.baseSha, null);
  }
}

function reserve(step: Step, unit: Unit, start: Omit<AttemptStart, 'unit' | 'n' | 'resumes'>): void {
  const earlier = unit.attempts.filter(({ role }) => role === start.role);
  const last = earlier.at(-1);
  const goesOn = writes(start) && last?.end?.kind === 'interrupted' && last.agent === start.agent;
  step.emit({
    type: 'reserved',
    start: { ...start, unit: unit.id, n: earlier.length + 1, resumes: goesOn ? last.key : null },
  });
}
