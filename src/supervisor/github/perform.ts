import type { GithubEffect } from '../../core/delivery/effects.ts';
import { unitOf } from '../../core/lookup.ts';
import { failed, unhandled } from '../../core/problem.ts';
import type { Unit } from '../../core/state.ts';
import { fetchRef } from '../../git/remotes.ts';
import type { Context } from '../context.ts';
import { confirmFindings } from './assist.ts';
import { markDraft } from './draft.ts';
import { look } from './look.ts';
import { loop } from './loop.ts';
import { dequeue, merger } from './merge.ts';
import { persist } from './persist.ts';
import { findUpstream } from './places.ts';
import { readReplies, sendPost } from './posts.ts';
import { publish } from './publish.ts';
import type { Visit } from './visit.ts';

/** Carries out one effect, through any faults, and feeds what comes of it. */
export function performGithub(
  context: Context,
  effect: GithubEffect & { lane: string },
  signal: AbortSignal,
): Promise<void> {
  if (effect.type === 'github/count')
    return persist(context, effect.lane, signal, (visit) => loop(visit, effect.closes));
  const { store } = context;
  const current = () => store.run.dropped.get(effect.unit) ?? unitOf(store.run, effect.unit);
  const keepAt = (work: (visit: Visit, unit: Unit) => Promise<unknown>) =>
    persist(context, effect.lane, signal, (visit) => work(visit, current()));

  switch (effect.type) {
    case 'github/publish':
      return keepAt((visit, unit) => publish(visit, unit, effect.sha));
    case 'github/draft':
      return keepAt((visit, unit) => markDraft(visit, unit, effect.draft));
    case 'github/watch':
      return keepAt(look);
    case 'github/merge':
      return keepAt(merger(effect.sha, effect.onto));
    case 'github/dequeue':
      return keepAt(dequeue);
    case 'github/post':
      return keepAt((visit, unit) => sendPost(visit, unit, effect.key));
    case 'github/listen':
      return keepAt((visit, unit) => readReplies(visit, unit, effect.key));
    case 'github/fetch-rival':
      return keepAt((visit, unit) => fetchRival(visit, unit, effect.number));
    case 'github/confirm':
      return confirmFindings(context, current(), effect.sha);
    default:
      return unhandled(effect);
  }
}

async function fetchRival(visit: Visit, unit: Unit, number: number): Promise<void> {
  const { remote } = await findUpstream(visit);
  const sha = await fetchRef(visit.paths.root, remote, `refs/pull/${number}/head`, visit.remote);
  if (!sha) throw failed(`${remote} does not have the head of pull request #${number}.`);
  visit.tell({ type: 'github/rival-fetched', unit: unit.id, number, sha });
}
