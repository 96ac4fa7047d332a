import type { GithubEffect } from '../../../../src/core/delivery/effects.ts';
import type { Count, GithubInput } from '../../../../src/core/delivery/inputs.ts';
import { findingsToConfirm } from '../../../../src/core/github/assists.ts';
import type { Unit } from '../../../../src/core/state.ts';
import { witness } from '../../promises/watch.ts';
import { feed, runOf } from '../supervisor.ts';
import { type Job, misbehaves, type Work, type World } from '../world.ts';
import { headOfPull, openIssues, openPulls, REPOSITORY } from './hub.ts';
import { dequeue, look, markDraft, merge, publish } from './pulls.ts';

/** One try of an effect. Once that is called off, `goOn` and `tell` end it. */
export type Visit = { world: World; goOn(): void; tell(input: GithubInput): void };

const CALLED_OFF = Symbol('called off');

/** Tries again and again until it is called off, as the real ones do. */
export function* performGithub(world: World, job: Job, effect: GithubEffect): Work {
  const goOn = () => {
    if (job.calledOff) throw CALLED_OFF;
  };
  const tell = (input: GithubInput) => {
    goOn();
    feed(world, input);
  };
  while (!job.calledOff) {
    try {
      if (world.hub.down)
        tell({ type: 'github/fault', fault: { text: 'It is down.', kind: 'down', stuck: false } });
      else {
        yield* tryOnce({ world, goOn, tell }, effect);
        if (runOf(world).github.fault) feed(world, { type: 'github/fault', fault: null });
      }
    } catch (error) {
      if (error !== CALLED_OFF) throw error;
    }
    if (!job.calledOff) yield 'blocked';
  }
}

function* tryOnce(visit: Visit, effect: GithubEffect): Work {
  const { world, tell } = visit;
  const run = runOf(world);
  if (effect.type === 'github/count') {
    if (run.delivery !== 'local') tell({ type: 'github/upstream-found', repository: REPOSITORY });
    countAgain(visit, effect.closes);
    yield;
    if (run.delivery !== 'local') followBase(visit);
    return;
  }
  const unit = (run.dropped.get(effect.unit) ?? run.units.get(effect.unit)) as Unit;
  switch (effect.type) {
    case 'github/publish':
      return yield* publish(visit, unit, effect.sha);
    case 'github/draft':
      return yield* markDraft(visit, unit, effect.draft);
    case 'github/watch':
      return void (yield* look(visit, unit));
    case 'github/merge':
      return yield* merge(visit, unit, effect);
    case 'github/dequeue':
      return yield* dequeue(visit, unit);
    case 'github/post':
      return yield* post(visit, unit, effect.key);
    case 'github/listen': {
      const replied = world.hub.comments.get(`${unit.github.issue} ${effect.key}`)?.replied;
      yield;
      const replies = replied ? [{ author: 'maintainer', text: 'yes' }] : [];
      return tell({ type: 'github/replied', unit: unit.id, key: effect.key, replies });
    }
    case 'github/fetch-rival': {
      const sha = world.hub.pulls.get(effect.number)?.sha as string;
      yield;
      return tell({ type: 'github/rival-fetched', unit: unit.id, number: effect.number, sha });
    }
    case 'github/confirm': {
      const findings = (findingsToConfirm(unit) ?? []).map((says) => ({
        path: 'a',
        line: 1,
        quote: 'a',
        says,
      }));
      yield;
      feed(world, { type: 'github/confirmed', unit: unit.id, sha: effect.sha, findings, unconfirmed: 0 });
    }
  }
}

export const countAgain = ({ world, tell }: Visit, closes: number | null): void =>
  tell({ type: 'github/counted', count: enumerate(world), closes });

export const followBase = ({ world, tell }: Visit): void =>
  tell({ type: 'github/base-seen', sha: world.git.branches.get(world.base) as string });

export function enumerate(world: World): Count {
  const { issues, pulls } = world.hub;
  const merged = [...pulls.values()].filter(({ state }) => state === 'merged');
  const closedByUs = (issue: number) => merged.some(({ branch, closes }) => branch && closes === issue);
  return {
    api: 'https://github.test',
    repository: REPOSITORY,
    issues: openIssues(world),
    pulls: openPulls(world).map((pull) => ({
      number: pull.number,
      sha: headOfPull(world, pull),
      author: 'someone',
      closes: pull.closes ? [pull.closes] : [],
      ours: pull.branch !== null,
    })),
    pages: { issues: 1, pulls: 1 },
    ended: [...issues].flatMap(([issue, open]) =>
      open || closedByUs(issue) ? [] : { issue, how: 'closed' },
    ),
    merged: merged.map(({ number }) => number),
  };
}

function* post(visit: Visit, unit: Unit, key: string): Work {
  const { world, goOn, tell } = visit;
  const { hub } = world;
  const words = unit.github.posts.find((each) => each.key === key);
  if (!words) return;
  if (words.kind === 'assist') countAgain(visit, null);
  goOn();
  if (misbehaves(world, 0.3))
    return tell({ type: 'github/not-posted', unit: unit.id, key, why: 'it is locked' });
  witness(world, 'posting', { unit: unit.id, text: words.text });
  yield;
  const place = `${words.number} ${key}`;
  const comment = hub.comments.get(place) ?? { id: hub.comments.size + 1, replied: false };
  const pull = hub.pulls.get(words.number);
  hub.comments.set(place, comment);
  if (pull) pull.threads = pull.threads.filter(({ id }) => id !== words.thread);
  yield;
  feed(world, { type: 'github/posted', unit: unit.id, key, comment: comment.id, url: 'url' });
}
