import { branchOf, panesOf, unitOf } from '../lookup.ts';
import { writes } from '../roles.ts';
import { toResume } from '../rules/conversations.ts';
import type { Attempt, Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { awaits } from '../unit/states.ts';
import type { Leftover } from './events.ts';
import { hostNamed, isUp, usesHosts } from './lookup.ts';
import { hostOf } from './names.ts';

/** The host that has its worktree or its builder's conversation, and so gets its next builder. */
export const homeOf = (unit: Unit): string | null =>
  hasWorktree(unit) || toResume(unit) ? hostOf(unit) : null;

/** It has no builder, and its next one would have to wait for a host that is away. */
export const isStranded = (run: Run, unit: Unit): boolean =>
  !isUp(run, unit.host) && !unit.mergeCommit && homeOf(unit) !== null && !panesOf(unit).some(writes);

/** A launch that was cut short may have made one without saying so. */
const hasWorktree = ({ worktree, startSha, host, attempts, leftAt }: Unit): boolean =>
  worktree === 'none'
    ? startSha !== null && (host !== undefined || attempts.slice(leftAt).some(writes))
    : worktree !== 'retired';

/** Whatever its host has of it is salvaged there, as soon as that can be. `builder` was given up with it. */
export function leaveHome(step: Step, unit: Unit, builder: Leftover['attempt'] = null): void {
  const { run } = step;
  const worktree = hasWorktree(unit) ? { home: unit.home, unit: unit.id, branch: branchOf(unit) } : null;
  const id = `${run.id}/${builder?.key ?? `${unit.id}.worktree.${run.seq}`}`;
  const leftover = { id, host: hostOf(unit), run: run.id, unit: unit.id, attempt: builder, worktree };
  if (builder || worktree) step.emit({ type: 'host/left-over', leftover });
  step.emit({ type: 'host/unit-left', unit: unit.id });
}

/** In a pool, a worktree ends with its builder's job. Its conversation may still be found on that node. */
export function leavePool(step: Step, attempt: Attempt): void {
  if (!attempt.host || !writes(attempt) || hostNamed(step.run, attempt.host)?.kind !== 'nomad') return;
  const { id, worktree } = unitOf(step.run, attempt.unit);
  step.emit({ type: worktree === 'none' ? 'host/unit-left' : 'unit/worktree-retired', unit: id });
}

/** A unit that is due a builder moves, where a person has ruled out the host that it is on. */
export function moveHouse(step: Step): void {
  const { run } = step;
  if (!usesHosts(run)) return;
  for (const unit of run.units.values()) {
    const why = isDueBuilder(run, unit) && whyUnfit(run, unit);
    if (!why || unit.worktree === 'retiring' || panesOf(unit).length > 0) continue;
    step.log(unit.id, `it leaves ${hostOf(unit)}, since ${why}`);
    leaveHome(step, unit);
  }
}

export const isDueBuilder = (run: Run, unit: Unit): boolean =>
  unit.state === 'held' || (run.autopilot && awaits(unit, 'builder') && unit.rest !== 'closed');

function whyUnfit(run: Run, unit: Unit): string | null {
  const home = homeOf(unit);
  const { host: pin } = unit.task;
  if (home === null || home === pin) return null;
  if (pin) return `it is pinned to ${pin}`;
  return hostNamed(run, home)?.panes === 0 ? 'that takes no panes' : null;
}
