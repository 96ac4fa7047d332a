import type { UnitInput } from '../delivery/inputs.ts';
import { modeOf } from '../delivery/modes.ts';
import { headOf, wakingTime } from '../lookup.ts';
import { waitsInLine } from '../queue/order.ts';
import { park } from '../rules/parks.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { hasEnded, type UnitState } from '../unit/states.ts';
import { pullText } from './description.ts';
import { isOverdue } from './faults.ts';
import { keepFlags } from './looks.ts';
import { note } from './note.ts';
import { draft, withdrawPosts } from './posts.ts';
import { claimOf } from './rivals.ts';
import { adviceForNoChecks, isJudged, isPublished, pullPost, whyNotReady } from './standing.ts';
import { replyToThreads } from './threads.ts';

/** Takes a unit to its pull request, and from there to the states that its delivery has for it. */
export function followPull(step: Step, unit: Unit, stateWithPull: (run: Run, unit: Unit) => UnitState): void {
  const { run } = step;
  if (!unit.head) return;
  const { pull } = unit.github;
  if (pull?.state === 'merged' && !hasEnded(unit)) {
    const why = `its pull request #${pull.number} is merged already, and takes no more work. Add a new unit for the rest`;
    return park(step, unit, { class: 'externally-resolved', why });
  }
  draftPull(step, unit);
  keepFlags(step, unit);
  // A person's `merge` does not outlive a repair or a park.
  if (unit.github.mergeAsked && !isJudged(unit)) step.emit({ type: 'github/merge-lapsed', unit: unit.id });
  if (!isJudged(unit) || unit.reviewedSha !== unit.head.sha) return;
  if (isPublished(unit)) replyToThreads(step, unit);

  // What waits for a person is not on the clock.
  const waitsForPerson = run.github.frozen || pullPost(unit)?.state === 'draft';
  const next = pull ? stateWithPull(run, unit) : waitsForPerson ? 'reviewed' : 'checking';
  if (next !== unit.state) step.move(unit, next);
  if (unit.state === 'checking' || unit.state === 'merging') limitWait(step, unit);
}

/** Time in which nobody watched is no wait: after a night's `stop`, CI has long been done. */
export function restartWaits(step: Step): void {
  for (const unit of step.run.units.values()) note(step, { type: 'github/wait-ended', unit: unit.id });
}

export function published(step: Step, unit: Unit, { sha, pull }: UnitInput<'github/published'>): void {
  const pushed = `${shortSha(sha)}, confirmed on the remote`;
  if (unit.github.pull) {
    if (note(step, { type: 'github/pushed', unit: unit.id, sha }))
      step.log(unit.id, `pushed ${pushed}, to #${pull.number}`);
    return;
  }
  step.emit({ type: 'github/pull-opened', unit: unit.id, ...pull, sha });
  const post = pullPost(unit);
  if (post) step.emit({ type: 'github/post-sent', unit: unit.id, key: post.key, comment: null });
  step.log(unit.id, `PR_OPEN=t #${pull.number} against ${step.run.base} at ${pushed} · ${pull.url}`);
}

export function refusedByGithub(step: Step, unit: Unit, { sha, why }: UnitInput<'github/refused'>): void {
  if (isJudged(unit) && headOf(unit) === sha) park(step, unit, { class: 'needs-human', why });
}

/** Our own repository sees a head once it is verified; someone else's only once it is reviewed. */
function draftPull(step: Step, unit: Unit): void {
  const { run } = step;
  const { pull, rivals, directive } = unit.github;
  const ours = !modeOf(run).guest;
  if (pull || !run.github.upstream) return;
  const ready = isJudged(unit) && (ours || unit.reviewedSha !== null);
  const text = ready ? pullText(run, unit, run.github.upstream) : null;
  // A yes is for the words and the head that the person saw.
  withdrawPosts(step, unit, (post) => post.kind === 'pull' && post.text !== text);
  if (text === null) return;
  if (!ours && rivals.length > 0 && !directive) {
    if (run.github.frozen) return;
    const advice = `For an alternative: panefleet alternative ${unit.id} --why TEXT`;
    return park(step, unit, { class: 'externally-covered', why: `${claimOf(unit, rivals)}. ${advice}` });
  }
  if (pullPost(unit)) return;
  const place = { repository: run.github.upstream, number: 0, thread: null };
  draft(step, unit, { kind: 'pull', ...place, text });
}

function limitWait(step: Step, unit: Unit): void {
  const { run } = step;
  const { wait, pull } = unit.github;

  if (waitsInLine(run, unit)) return void note(step, { type: 'github/wait-ended', unit: unit.id });
  if (wait?.seq !== unit.seq) {
    return step.emit({
      type: 'github/wait-began',
      unit: unit.id,
      seq: unit.seq,
      since: wakingTime(run, step.now),
    });
  }
  if (!isOverdue(step, wait.since)) return;
  const awaited = whyNotReady(unit) ?? (pull?.queue ? 'the merge queue' : 'its merge');
  const more = run.github.fault?.text ?? adviceForNoChecks(unit);
  park(step, unit, {
    class: 'needs-human',
    why: `it waited ${run.policy.limits.ciMinutes} min (limits.ciMinutes) for ${awaited}${more ? `. ${more}` : ''}`,
  });
}
