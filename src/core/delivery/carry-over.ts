import { note } from '../github/note.ts';
import type { Run } from '../state.ts';
import type { Step } from '../step.ts';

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
    if (github.issue !== null) note(step, { type: 'github/tracker-carried', api, tracker });
    // These point into the old run's events and attempts, and what a person asked for was asked of that run.
    const { wait, taken, assistAsked, mergeAsked, sent, assist, ...kept } = github;
    note(step, {
      type: 'github/unit-carried',
      unit: id,
      carried: { ...kept, assist: assist?.done ? assist : null },
    });
  }
  if (old.github.watched) step.log(null, `the watch for new issues ended with ${old.id}`);
  note(step, { type: 'github/run-carried', finished, frozen });
}
