import { unitOf } from '../lookup.ts';
import type { Step } from '../step.ts';
import { askAssist, assistConfirmed, followAssist, rivalFetched } from './assists.ts';
import { countTaken } from './census.ts';
import type { GithubCommand } from './commands.ts';
import { followDelivery, published, refusedByGithub, restartWaits } from './delivery.ts';
import { setRun, setUnit } from './events.ts';
import { faultSeen, outlastFault } from './faults.ts';
import { imported } from './importing.ts';
import type { GithubInput, UnitInput } from './inputs.ts';
import { looked } from './looks.ts';
import { mergeChecked } from './merge-line.ts';
import { dequeued, ended, queueing } from './merging.ts';
import { decidePosts, notPosted, posted } from './posts.ts';
import { askOnIssue, forgetQuestion, replied } from './questions.ts';
import { diverged, remoteMoved } from './remote-drift.ts';
import { directAlternative, freeze } from './rivals.ts';
import { acceptThreads } from './threads.ts';

export function decideGithub(step: Step, input: GithubInput): void {
  switch (input.type) {
    case 'github/imported':
      return imported(step, input);
    case 'github/counted':
      return countTaken(step, input.count, input.closes);
    case 'github/watching':
      return restartWaits(step);
    case 'github/upstream-found':
      return void setRun(step, { upstream: input.repository });
    case 'github/base-seen':
      return input.sha === step.run.baseSha ? undefined : step.emit({ type: 'base-set', sha: input.sha });
    case 'github/fault':
      return faultSeen(step, input.fault);
    default:
      return decideForUnit(step, input);
  }
}

export function carryOutGithub(
  step: Step,
  command: Exclude<GithubCommand, { type: 'import' }>,
  by: string,
): void {
  if (command.type === 'freeze') return freeze(step, command.on, by);
  const unit = unitOf(step.run, command.unit);
  switch (command.type) {
    case 'post':
      return decidePosts(step, unit, command, by);
    case 'ask-issue':
      return askOnIssue(step, unit, command.text, by);
    case 'alternative':
      return directAlternative(step, unit, command.why, by);
    case 'assist':
      return askAssist(step, unit, by);
    case 'follow-up':
      return acceptThreads(step, unit, by);
  }
}

export function advanceGithub(step: Step): void {
  const { run } = step;
  if (run.delivery === 'local' && !run.github.tracker) return;
  outlastFault(step);
  for (const unit of run.units.values()) {
    // Autopilot would not have started this builder, so a person did.
    if (unit.state === 'building' && unit.github.stranger) setUnit(step, unit, { stranger: null });
    forgetQuestion(step, unit);
    if (run.delivery !== 'local') followDelivery(step, unit);
    if (run.delivery === 'contribute') followAssist(step, unit);
  }
}

function decideForUnit(step: Step, input: UnitInput): void {
  const unit = step.run.units.get(input.unit) ?? step.run.dropped.get(input.unit);
  if (!unit) return;
  switch (input.type) {
    case 'github/published':
      return published(step, unit, input);
    case 'github/looked':
      return looked(step, unit, input.seen);
    case 'github/remote-moved':
      return remoteMoved(step, unit, input.head);
    case 'github/diverged':
      return diverged(step, unit, input);
    case 'github/ended':
      return ended(step, unit, input);
    case 'github/merge-checked':
      return mergeChecked(step, unit, input);
    case 'github/queueing':
      return queueing(step, unit, input.removals);
    case 'github/dequeued':
      return dequeued(step, unit, input.reason);
    case 'github/refused':
      return refusedByGithub(step, unit, input);
    case 'github/posted':
      return posted(step, unit, input);
    case 'github/not-posted':
      return notPosted(step, unit, input);
    case 'github/rival-fetched':
      return rivalFetched(step, unit, input);
    case 'github/confirmed':
      return assistConfirmed(step, unit, input);
    case 'github/replied':
      return replied(step, unit, input);
  }
}
