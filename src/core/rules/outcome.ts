import { awaitsGithub } from '../delivery/effects.ts';
import { modeOf } from '../delivery/modes.ts';
import { isUp } from '../hosts/lookup.ts';
import type { Run } from '../state.ts';
import type { Step } from '../step.ts';
import { hasEnded } from '../unit/states.ts';
import type { Outcome } from '../words.ts';

export function keepOutcome(step: Step): void {
  const { run } = step;
  const outcome = outcomeOf(run);
  if (outcome === run.outcome) return;
  step.emit({ type: 'outcome-set', outcome });
  if (outcome === null) return;
  const states = [...run.units.values()].map(({ state }) => state);
  const tally = [...new Set(states)]
    .sort()
    .map((state) => `${states.filter((other) => other === state).length} ${state}`);
  step.log(null, `OUTCOME ${outcome}: ${tally.join(', ')} · peak live panes ${run.peakPanes}`);
}

function outcomeOf(run: Run): Outcome | null {
  if (run.units.size === 0 || run.live.size > 0 || awaitsGithub(run)) return null;
  let parked = false;
  for (const unit of run.units.values()) {
    if (!hasEnded(unit) || (run.outcome === null && unit.worktree === 'retiring' && isUp(run, unit.host)))
      return null;
    parked ||= unit.state === 'parked';
  }
  return `${modeOf(run).outcome}${parked ? '-WITH-PARKED' : ''}`;
}
