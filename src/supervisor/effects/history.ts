import { mergeMessages, unitMessages, type Wording } from '../../core/commit-messages.ts';
import type { Config } from '../../core/config.ts';
import { proseOf } from '../../core/github/template.ts';
import { unitOf } from '../../core/lookup.ts';
import type { Entry } from '../../core/queue/events.ts';
import { targetOf } from '../../core/queue/transfers.ts';
import type { Unit } from '../../core/state.ts';
import { isAncestor } from '../../git/branches.ts';
import { mergeBase } from '../../git/history.ts';
import { commitTree } from '../../git/merge.ts';
import { originalsOf, replay } from '../../git/replay.ts';
import { type Scribe, scribeFor } from '../../git/scribe.ts';
import { treeOf } from '../../git/trees.ts';
import { knownHeads } from '../../git/upstream.ts';
import type { Job } from '../context.ts';

export type History = Scribe & { kind: NonNullable<Config['history']> };

/** How the commits that are to reach `branch` are made. */
export async function historyFor(
  { paths, settings, signal }: Job,
  branch: string | null,
  keepAs: string,
): Promise<History> {
  const scribe = await scribeFor(paths.root, { branch, keepAs, env: settings.env(), signal });
  return { ...scribe, kind: settings.config().history ?? (scribe.wantsLine ? 'squash' : 'merge') };
}

/** Makes the commits by which an entry goes onto `onto`, and returns the last. That has `tree`, their merge. */
export async function recordEntry(
  job: Job,
  history: History,
  entry: Entry,
  onto: string,
  tree: string,
): Promise<string> {
  const { paths, store, signal } = job;
  const { sha } = entry;
  const unit = entry.unit === null ? null : unitOf(store.run, entry.unit);
  const all = unit ? await originalsOf(paths.root, { sha, onto, since: null }) : [];
  const own = all.filter(({ isMerge }) => !isMerge);
  const body = proseOf(unit?.head?.description ?? unit?.head?.summary ?? '');
  const messagesAs = (as: Wording['as'], coAuthors?: string[]): string[] =>
    unit
      ? unitMessages(unit, { as, body, own: own.map(({ message }) => message), coAuthors })
      : mergeMessages(store.run.sync?.branch ?? '', store.run.base);

  if (history.kind === 'merge')
    return history.commit({ tree, parents: [onto, sha], messages: messagesAs('merge') });
  // Other people's commits come in as they are. Such a merge stays on BASE: `promote` makes a line of it.
  if (!unit || (await bringsOthers(job, unit, sha, onto)))
    return commitTree(paths.root, tree, [onto, sha], {
      message: messagesAs('squash')[0] ?? '',
      keepAs: 'merge',
    });
  if (history.kind === 'rebase')
    return replay(paths, { sha, onto, tree, since: null, commit: history.commit, signal });

  if (tree === (await treeOf(paths.root, onto))) return onto;
  const [, ...coAuthors] = new Set(own.map(({ author }) => `${author.name} <${author.email}>`));
  return history.commit({
    tree,
    parents: [onto],
    messages: messagesAs('squash', coAuthors),
    author: own[0]?.author,
  });
}

/** Whether a head has merged commits of the run's branch that BASE lacks. */
async function bringsOthers(
  { paths: { root }, store }: Job,
  unit: Unit,
  sha: string,
  onto: string,
): Promise<boolean> {
  if (unit.task.merges) return true;
  const target = targetOf(store.run);
  for (const head of target ? await knownHeads(root, target) : []) {
    const shared = await mergeBase(root, sha, head);
    if (shared && !(await isAncestor(root, shared, onto))) return true;
  }
  return false;
}
