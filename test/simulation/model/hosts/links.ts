import { isUnreachable, isUp, UNHEARD } from '../../../../src/core/hosts/lookup.ts';
import type { Run } from '../../../../src/core/state.ts';
import { adopt } from '../panes.ts';
import { feed, runOf } from '../supervisor.ts';
import { type Job, markerOf, type Work, type World } from '../world.ts';
import { answers, isInReach, POOL } from './sites.ts';

const CUT = { state: 'down', why: 'no route' } as const;

const remotesOf = ({ policy }: Run): string[] =>
  policy.hosts?.flatMap(({ name, kind }) => (kind === 'local' ? [] : name)) ?? [];

/** A new supervisor has heard from no host. */
export function forgetLinks(world: World): void {
  for (const host of remotesOf(runOf(world))) feed(world, { type: 'host-seen', host, link: UNHEARD });
}

/** What the heartbeats and Nomad tell. A link is up only once all behind it is adopted. */
export function noticeLinks(world: World): void {
  const run = runOf(world);
  for (const host of remotesOf(run)) {
    if (!answers(world, host)) {
      feed(world, { type: 'host-seen', host, link: CUT });
      continue;
    }
    const wasUp = isUp(run, host);
    for (const attempt of [...run.live.values()].filter((each) => each.host === host)) {
      const { key, link } = attempt;
      const job = host === POOL ? world.farm.sites.get(markerOf(run, attempt)) : undefined;
      if (job?.gone)
        feed(world, { type: 'link-seen', attempt: key, link: { state: 'gone', why: 'node lost' } });
      else if (job?.cut) feed(world, { type: 'link-seen', attempt: key, link: CUT });
      else if (!wasUp || link?.state === 'down') {
        adopt(world, attempt);
        if (link?.state === 'down') feed(world, { type: 'link-seen', attempt: key, link: { state: 'up' } });
      }
    }
    feed(world, { type: 'host-seen', host, link: { state: 'up', platform: 'linux-x64' } });
  }
}

/** An effect hangs while its link is cut, and ends where it stands once that is noticed. */
export function* overLink(world: World, job: Job, work: Work): Work {
  const { effect } = job;
  const { host } = effect as { host?: string };
  if (!host) return yield* work;
  const marker = 'attempt' in effect ? markerOf(runOf(world), { key: effect.attempt }) : '';
  while (!job.severed) {
    if (!answers(world, host) || !isInReach(world, { site: world.farm.sites.get(marker) })) {
      yield 'blocked';
      continue;
    }
    const { done, value } = work.next();
    if (done) return;
    yield value;
  }
}

export function isSevered(run: Run, { effect }: Job): boolean {
  const { host } = effect as { host?: string };
  if (!host || !('attempt' in effect)) return !isUp(run, host);
  const attempt = run.live.get(effect.attempt);
  return !attempt || isUnreachable(run, attempt);
}

/** Returns whether its job got a node. */
export function* awaitNode(world: World, job: Job, attempt: string): Generator<'blocked', boolean> {
  while (world.farm.poolIsFull && !job.calledOff) {
    feed(world, { type: 'link-seen', attempt, link: { state: 'pending', why: 'memory exhausted' } });
    yield 'blocked';
  }
  return !job.calledOff && feed(world, { type: 'link-seen', attempt, link: { state: 'up' } });
}
