import type { Run } from '../state.ts';
import type { Step } from '../step.ts';
import { setRun, setUnit } from './events.ts';

/** Carried units keep their issues, pull requests and posts. The issues of the others are remembered as done. */
export function carryGithub(step: Step, old: Run): void {
  const { api, tracker, frozen } = old.github;
  const finished = [...old.github.finished];
  for (const { id, github } of [...old.units.values(), ...old.dropped.values()]) {
    const unit = step.run.units.get(id);
    if (!unit) {
      if (github.issue !== null) finished.push(`${tracker}#${github.issue}`);
      if (github.pull?.state === 'open')
        step.log(null, `${github.pull.url}, of ${id} in ${old.id}, is no longer followed`);
      continue;
    }
    if (github.issue !== null) setRun(step, { api, tracker });
    // These point into the old run's turns and attempts, and what a person asked for was asked of that run.
    const assist = github.assist?.done ? github.assist : null;
    setUnit(step, unit, { ...github, wait: null, taken: [], assist, assistAsked: false, mergeAsked: null });
  }
  setRun(step, { finished, frozen });
}
