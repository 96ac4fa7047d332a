import { findingsToConfirm, rivalToFetch } from '../github/assists.ts';
import { uncountedEnd, usesGithub } from '../github/census.ts';
import { draftDue } from '../github/drafts.ts';
import { askedPost } from '../github/questions.ts';
import { isJudged, isPublished, lookAtHead, mayPublish } from '../github/standing.ts';
import { headOf } from '../lookup.ts';
import { passedBatch, waitsInLine } from '../queue/order.ts';
import type { Run, Unit } from '../state.ts';
import { modeOf } from './modes.ts';

/** `count`, `watch` and `listen` poll until they are called off. They start afresh when a field changes. */
export type GithubEffect =
  | { type: 'github/count'; tracker: string | null; closes: number | null }
  | ({ unit: string } & (
      | { type: 'github/publish'; sha: string }
      | { type: 'github/draft'; draft: boolean }
      | { type: 'github/watch'; seq: number; accepted: number }
      /** `onto` is the BASE on which the merged result has passed, once it has. */
      | { type: 'github/merge'; sha: string; onto: string | null }
      | { type: 'github/dequeue' }
      | { type: 'github/post'; key: string }
      | { type: 'github/listen'; key: string }
      | { type: 'github/fetch-rival'; number: number }
      | { type: 'github/confirm'; sha: string }
    ));

export function githubEffects(run: Run): (GithubEffect & { lane: string })[] {
  if (!usesGithub(run)) return [];
  const due: (GithubEffect & { lane: string })[] = [
    { type: 'github/count', tracker: run.github.tracker, closes: uncountedEnd(run), lane: 'github' },
  ];
  for (const unit of run.units.values()) {
    const pull = pullEffect(run, unit);
    if (pull) due.push({ ...pull, lane: `pull ${unit.id}` });
    const post = postEffect(run, unit);
    if (post) due.push({ ...post, lane: `post ${unit.id}` });
  }
  for (const { id, github } of run.dropped.values()) {
    if (github.pull?.queue) due.push({ type: 'github/dequeue', unit: id, lane: `pull ${id}` });
  }
  return due;
}

/** Whether GitHub owes the run something: no outcome is written until it is in. */
export function awaitsGithub(run: Run): boolean {
  return githubEffects(run).some((effect) => {
    if (effect.type === 'github/count') return effect.closes !== null || !run.github.census;
    if (effect.type !== 'github/watch') return effect.type !== 'github/listen';
    const unit = run.units.get(effect.unit);
    if (!unit || !isJudged(unit)) return false;
    // A head that is not pushed yet waits for its review, and no look will ever show it.
    return unit.state === 'checking' || (isPublished(unit) && !lookAtHead(unit));
  });
}

/** Whether the run will move on by itself, once GitHub answers. */
export const githubIsBusy = (run: Run): boolean => !run.github.fault?.stuck && awaitsGithub(run);

/** One lane for all that touches a pull request, so that no look falls into the middle of our own push. */
function pullEffect(run: Run, unit: Unit): GithubEffect | null {
  const { pull } = unit.github;
  if (!modeOf(run).opensPulls) return null;
  if (pull?.queue && unit.state !== 'merging') return { type: 'github/dequeue', unit: unit.id };
  // Before the push, so that nobody is asked to review a head that we have not.
  const draft = draftDue(run, unit);
  if (draft !== null) return { type: 'github/draft', unit: unit.id, draft };
  if (mayPublish(run, unit)) return { type: 'github/publish', unit: unit.id, sha: headOf(unit) };
  if (!pull || pull.state === 'merged' || (pull.state === 'closed' && unit.park)) return null;
  if (unit.state === 'merging' && !waitsInLine(run, unit)) {
    const passed = passedBatch(run);
    return {
      type: 'github/merge',
      unit: unit.id,
      sha: headOf(unit),
      onto: passed?.entries[0]?.unit === unit.id ? passed.onto : null,
    };
  }
  return { type: 'github/watch', unit: unit.id, seq: unit.seq, accepted: unit.github.accepted.length };
}

function postEffect(run: Run, unit: Unit): GithubEffect | null {
  const { posts, assist } = unit.github;
  const post = posts.find(({ kind, state }) => state === 'due' && kind !== 'pull');
  if (post) return { type: 'github/post', unit: unit.id, key: post.key };
  if (assist && findingsToConfirm(unit)) return { type: 'github/confirm', unit: unit.id, sha: assist.sha };
  const rival = rivalToFetch(run, unit);
  if (rival) return { type: 'github/fetch-rival', unit: unit.id, number: rival.number };
  const asked = askedPost(unit);
  return asked ? { type: 'github/listen', unit: unit.id, key: asked.key } : null;
}
