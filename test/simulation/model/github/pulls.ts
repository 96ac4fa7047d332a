import { awaitsOurReview } from '../../../../src/core/github/drafts.ts';
import { isJudged, pullPost } from '../../../../src/core/github/standing.ts';
import { branchOf } from '../../../../src/core/lookup.ts';
import type { Unit } from '../../../../src/core/state.ts';
import { witness } from '../../promises/watch.ts';
import { feed, runOf } from '../supervisor.ts';
import { misbehaves, type Work } from '../world.ts';
import { countAgain, followBase, type Visit } from './effects.ts';
import { headOfPull, leaveQueue, mergePull, openPull, type Pull, REPOSITORY, remoteOf } from './hub.ts';

// A request that is on its way takes effect even if its effect is called off meanwhile.

export function* publish(visit: Visit, unit: Unit, sha: string): Work {
  const { world, goOn, tell } = visit;
  const { git, hub } = world;
  const branch = branchOf(unit);
  if (!unit.github.pull) countAgain(visit, null);
  goOn();
  if (misbehaves(world, 0.2))
    return tell({ type: 'github/refused', unit: unit.id, sha, why: 'the push was refused' });
  witness(world, 'pushing', { unit: unit.id, sha });
  yield;
  const head = git.branches.get(remoteOf(branch));
  if (head && !git.contains(sha, head)) {
    tell({ type: 'github/remote-moved', unit: unit.id, head });
    if (!git.contains(head, sha) || !git.contains(head, git.branches.get(branch) ?? sha))
      return tell({ type: 'github/diverged', unit: unit.id, sha, head });
    git.branches.set(branch, head);
    return void feed(world, { type: 'branch-moved', unit: unit.id, pinned: sha, head });
  }
  git.branches.set(remoteOf(branch), sha);
  yield;
  goOn();
  const wanted = awaitsOurReview(unit);
  let pull = [...hub.pulls.values()].find((each) => each.branch === branch);
  if (!pull) {
    witness(world, 'opening', { unit: unit.id, issue: unit.github.issue });
    witness(world, 'posting', { unit: unit.id, text: pullPost(unit)?.text ?? '' });
    pull = openPull(world, { branch, sha, closes: unit.github.issue });
    pull.draft = wanted;
    yield;
  }
  const record = { repository: REPOSITORY, number: pull.number, url: 'url', draft: pull.draft || wanted };
  feed(world, { type: 'github/published', unit: unit.id, sha, pull: record });
}

export function* markDraft(visit: Visit, unit: Unit, draft: boolean): Work {
  const { world, tell } = visit;
  const record = unit.github.pull;
  if (!record) return;
  const pull = world.hub.pulls.get(record.number) as Pull;
  if (pull.state !== 'open' || (!draft && headOfPull(world, pull) !== record.pushed))
    return void (yield* look(visit, unit));
  const news = { type: 'github/draft-set', unit: unit.id } as const;
  if (pull.draft === draft) return tell({ ...news, draft });
  tell({ ...news, draft: null });
  yield;
  pull.draft = draft;
  yield;
  tell({ ...news, draft, changed: true });
}

/** Returns whether the pull request is open at the head that was pushed. */
export function* look(visit: Visit, unit: Unit): Generator<undefined, boolean> {
  const { world, tell } = visit;
  const { git, hub } = world;
  const record = unit.github.pull;
  if (!record) return false;
  const pull = hub.pulls.get(record.number) as Pull;
  const { state, commit, threads } = pull;
  const blocked = pull.blocked || pull.draft;
  const sha = headOfPull(world, pull);
  const passed = hub.ci.get(sha);
  const conflicts = git.conflict(git.branches.get(world.base) as string, sha);
  yield;
  if (state === 'merged' || conflicts) followBase(visit);
  if (state !== 'open') tell({ type: 'github/ended', unit: unit.id, head: sha, base: world.base, commit });
  else if (sha !== record.pushed) tell({ type: 'github/remote-moved', unit: unit.id, head: sha });
  else if (isJudged(unit)) {
    const checks = passed === undefined ? 'pending' : passed ? 'passed' : 'failed';
    const failures = passed === false ? [{ name: 'ci', log: 'red' }] : [];
    const stale = conflicts ? 'conflict' : null;
    const seen = { sha, base: world.base, checks, pending: [], blocked, stale, failures, threads } as const;
    tell({ type: 'github/looked', unit: unit.id, seen: { ...seen, pending: [] } });
  }
  return state === 'open' && sha === record.pushed;
}

export function* merge(visit: Visit, unit: Unit, { sha, onto }: { sha: string; onto: string | null }): Work {
  const { world, goOn, tell } = visit;
  const { git, hub } = world;
  if (!(yield* look(visit, unit)) || !unit.github.pull || unit.state !== 'merging') return;
  const { number, queue } = unit.github.pull;
  const pull = hub.pulls.get(number) as Pull;
  if (hub.hasQueue) {
    if (!queue) tell({ type: 'github/queueing', unit: unit.id, removals: pull.removals });
    if (pull.queued) return;
    if (queue && queue.removals !== pull.removals) {
      if (yield* look(visit, unit))
        tell({ type: 'github/dequeued', unit: unit.id, reason: 'failed checks', mendable: true });
      return;
    }
  } else {
    followBase(visit);
    if (runOf(world).baseSha !== onto) return;
  }
  goOn();
  witness(world, 'merging', { unit: unit.id, sha });
  yield;
  const conflicts = git.conflict(git.branches.get(world.base) as string, sha);
  if (pull.state !== 'open' || headOfPull(world, pull) !== sha || conflicts || pull.draft) return;
  if (hub.hasQueue) pull.queued = sha;
  else mergePull(world, pull);
  yield;
}

export function* dequeue({ world, tell }: Visit, unit: Unit): Work {
  const pull = world.hub.pulls.get(unit.github.pull?.number ?? 0);
  if (pull) leaveQueue(pull);
  yield;
  tell({ type: 'github/dequeued', unit: unit.id, reason: 'withdrawn', mendable: false });
}
