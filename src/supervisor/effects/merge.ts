import { setTimeout as sleep } from 'node:timers/promises';
import { modeOf } from '../../core/delivery/modes.ts';
import { branchOf, unitOf } from '../../core/lookup.ts';
import { messageOf } from '../../core/problem.ts';
import type { Trial } from '../../core/queue/effects.ts';
import type { Landing } from '../../core/queue/events.ts';
import { landingTip } from '../../core/queue/state.ts';
import { targetOf } from '../../core/queue/transfers.ts';
import type { Landed, MergeMade } from '../../core/results.ts';
import { checkedOutAt, ensureBranch, findCommit } from '../../git/branches.ts';
import { landMerge } from '../../git/land.ts';
import { makeMerge } from '../../git/merge.ts';
import { movedByHand } from '../branches.ts';
import type { Context, Job } from '../context.ts';
import { historyFor, recordEntry } from './history.ts';
import { givenRoom } from './room.ts';

const LOOK_AGAIN_MS = 1000;

/** Makes each entry's merge commit on the one before, on no branch. One that cannot be made is passed over. */
export async function makeBatch(
  job: Job,
  { entries, onto }: Pick<Trial, 'entries' | 'onto'>,
): Promise<MergeMade[] | { checkedOut: string }> {
  const { paths, store, signal } = job;
  const { ownsBase } = modeOf(store.run);
  const checkedOut = ownsBase && (await checkedOutAt(paths, store.run.base));
  if (checkedOut) return { checkedOut };

  // Every batch that still counts is in the history of the newest commit, so one ref keeps them all.
  const keepAs = 'merge';
  // Where GitHub does the merging, these commits are only checked, and reach no branch.
  const history = ownsBase && (await historyFor(job, targetOf(store.run), keepAs));
  const made: MergeMade[] = [];
  let tip = onto;
  for (const entry of entries) {
    signal.throwIfAborted();
    const how = history
      ? { record: (tree: string) => recordEntry(job, history, entry, tip, tree) }
      : { message: `Merge ${entry.unit}`, keepAs };
    const request = { baseSha: tip, sha: entry.sha, signal, ...how };
    const merge = await givenRoom(job, () => makeMerge(paths, request)).catch(
      (error): MergeMade => ({ kind: 'inconclusive', why: messageOf(error) }),
    );
    if (merge.kind === 'merged') tip = merge.commit;
    made.push(merge.kind === 'contained' ? { kind: 'merged', commit: tip } : merge);
  }
  return made;
}

export async function land(context: Context, landing: Landing): Promise<Landed> {
  const { paths, store } = context;
  const sources = landing.merges.flatMap(({ unit, sha }) =>
    unit === null ? [] : { unit, branch: branchOf(unitOf(store.run, unit)), sha },
  );
  const copied: string[] = [];
  for (const { sha, commit } of landing.merges)
    if ((await findCommit(paths.root, `${commit}^2`)) !== sha) copied.push(sha);
  const request = {
    base: store.run.base,
    baseSha: landing.onto,
    commit: landingTip(landing),
    sources,
    copied,
  };
  const result = await landMerge(paths, request);
  if (result.kind === 'refused')
    return { kind: 'inconclusive', why: `git refused to move BASE: ${result.message}` };
  if (result.kind !== 'branch-moved') return result;
  const { branch, sha } = result.source;
  // A deleted branch moved nowhere: the reviewed SHA is all that it held.
  if (result.head === null) await ensureBranch(paths.root, branch, sha);
  const unit = sources.find((source) => source.branch === branch)?.unit ?? '';
  const head = result.head ?? sha;
  return {
    kind: 'moved',
    unit,
    pinned: sha,
    head,
    byHand: await movedByHand(context, unitOf(store.run, unit), head),
  };
}

export async function awaitRelease({ paths, store, signal }: Job): Promise<void> {
  while (await checkedOutAt(paths, store.run.base)) await sleep(LOOK_AGAIN_MS, undefined, { signal });
}
