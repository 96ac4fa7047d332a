import type { InputOf } from '../inputs.ts';
import { isLanding } from '../queue/state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { isPinned } from '../unit/states.ts';
import { committedByHand } from './by-hand.ts';
import { closeWorkers } from './ending.ts';
import { verifyAgain } from './heads.ts';
import { raiseIncident, withdrawIncidents } from './incidents.ts';
import { markMerged } from './merged.ts';
import { spend } from './routing.ts';

/** A moved branch voids the verdicts and spends no round. Its new head is verified like any other. */
export function branchMoved(step: Step, moved: Omit<InputOf<'branch-moved'>, 'type'>): void {
  const unit = step.run.units.get(moved.unit);
  // A landing finds this out for itself, in the transaction that moves BASE.
  if (!unit || isLanding(step.run, unit)) return;
  if (moved.byHand) return committedByHand(step, unit, moved);
  if (!unit.head || !isPinned(unit) || unit.head.sha !== moved.pinned || moved.head === moved.pinned) return;

  const move = `from ${shortSha(moved.pinned)} to ${shortSha(moved.head)}`;
  raiseIncident(step, {
    unit: unit.id,
    cause: 'branch-moved',
    of: `${moved.pinned} ${moved.head}`,
    text: `its branch moved ${move} after worker_done; verdicts are void, and the new head is verified afresh`,
  });
  verifyAgain(step, unit, moved.head, 'its branch moved');
  spend(step, unit, 'drifts', move);
}

/** Where BASE is a local branch, only the merge queue and `sync` move BASE. */
export function baseMoved(step: Step, { expected, head, lacks }: Omit<InputOf<'base-moved'>, 'type'>): void {
  const { run } = step;
  if (run.landing || run.baseSha !== expected) return;
  withdrawIncidents(step, ({ cause, of }) => cause === 'base-moved' && of !== head);
  if (head === expected) return regainMerges(step);
  raiseIncident(step, {
    unit: null,
    text: `BASE moved from ${shortSha(expected)} to ${shortSha(head)} outside the merge queue, so merges are held. To accept it: panefleet ack`,
    cause: 'base-moved',
    of: head,
  });
  for (const unit of lacks.flatMap((id) => run.units.get(id) ?? [])) {
    if (!unit.head || !unit.mergeCommit) continue;
    raiseIncident(step, {
      unit: unit.id,
      cause: 'merge-lost',
      of: unit.mergeCommit,
      text: 'it is recorded as merged, but BASE does not contain it; it is verified again',
    });
    step.emit({ type: 'unit/merge-lost', unit: unit.id });
    verifyAgain(step, unit, unit.head.sha, 'BASE lost it');
  }
}

/** Once BASE is put back, what it had lost would change nothing of its own, and go to a builder for that. */
function regainMerges(step: Step): void {
  for (const unit of step.run.units.values()) {
    const { lost, head } = unit;
    if (lost?.base !== step.run.baseSha || lost.sha !== head?.sha || !isPinned(unit)) continue;
    closeWorkers(step, unit, 'BASE has its unit again');
    markMerged(step, unit, lost.commit, 'now that BASE is back');
  }
}
