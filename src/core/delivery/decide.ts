import { askAssist, assistConfirmed, rivalFetched } from '../github/assists.ts';
import { countTaken } from '../github/census.ts';
import { draftSet } from '../github/drafts.ts';
import { faultSeen } from '../github/faults.ts';
import { imported, setWatch } from '../github/importing.ts';
import { looked } from '../github/looks.ts';
import { dequeued, pullEnded, queueing } from '../github/merging.ts';
import { note } from '../github/note.ts';
import { decidePosts, notPosted, posted } from '../github/posts.ts';
import { published, refusedByGithub, restartWaits } from '../github/pulls.ts';
import { askOnIssue, replied } from '../github/questions.ts';
import { diverged, remoteMoved } from '../github/remote-drift.ts';
import { directAlternative, freeze } from '../github/rivals.ts';
import { acceptThreads } from '../github/threads.ts';
import type { Handlers } from '../handlers.ts';
import { unitOf } from '../lookup.ts';
import type { Unit } from '../state.ts';
import type { Step } from '../step.ts';
import type { GithubCommand } from './commands.ts';
import { deliveryOf } from './delivery.ts';
import type { GithubInput, UnitInput } from './inputs.ts';

/** A dropped unit's pull request is still heard of. */
const ofUnit =
  <Seen extends UnitInput>(rule: (step: Step, unit: Unit, seen: Seen) => void) =>
  (seen: Seen, step: Step): void => {
    const unit = step.run.units.get(seen.unit) ?? step.run.dropped.get(seen.unit);
    if (unit) rule(step, unit, seen);
  };

export const GITHUB_INPUTS: Handlers<GithubInput, [Step]> = {
  'github/imported': (input, step) => imported(step, input),
  'github/watch-set': ({ labels }, step) => setWatch(step, labels),
  'github/counted': ({ count, closes }, step) => countTaken(step, count, closes),
  'github/watching': (_, step) => restartWaits(step),
  'github/upstream-found': (input, step) => note(step, input),
  'github/base-seen': ({ sha }, step) => sha === step.run.baseSha || step.emit({ type: 'base-set', sha }),
  'github/fault': ({ fault }, step) => faultSeen(step, fault),
  'github/published': ofUnit(published),
  'github/draft-set': ofUnit(draftSet),
  'github/reworded': (input, step) => note(step, input),
  'github/looked': ofUnit((step, unit, { seen }) => looked(step, unit, seen)),
  'github/remote-moved': ofUnit((step, unit, { head }) => remoteMoved(step, unit, head)),
  'github/diverged': ofUnit(diverged),
  'github/ended': ofUnit((step, unit, input) => {
    const merge = pullEnded(step, unit, input);
    if (merge) deliveryOf(step.run).pullMerged(step, unit, merge);
  }),
  'github/merge-sent': (input, step) => note(step, input),
  'github/queueing': ofUnit((step, unit, { removals }) => queueing(step, unit, removals)),
  'github/dequeued': ofUnit(dequeued),
  'github/refused': ofUnit(refusedByGithub),
  'github/posted': ofUnit(posted),
  'github/not-posted': ofUnit(notPosted),
  'github/rival-fetched': ofUnit(rivalFetched),
  'github/confirmed': ofUnit(assistConfirmed),
  'github/replied': ofUnit(replied),
};

export const GITHUB_COMMANDS: Handlers<
  Exclude<GithubCommand, { type: 'import' }>,
  [step: Step, by: string]
> = {
  freeze: ({ on }, step, by) => freeze(step, on, by),
  post: (command, step, by) => decidePosts(step, unitOf(step.run, command.unit), command, by),
  'ask-issue': ({ unit, text }, step, by) => askOnIssue(step, unitOf(step.run, unit), text, by),
  alternative: ({ unit, why }, step, by) => directAlternative(step, unitOf(step.run, unit), why, by),
  assist: ({ unit }, step, by) => askAssist(step, unitOf(step.run, unit), by),
  'follow-up': ({ unit }, step, by) => acceptThreads(step, unitOf(step.run, unit), by),
};
