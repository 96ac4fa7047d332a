import { setTimeout as sleep } from 'node:timers/promises';
import { modeOf } from '../../core/delivery/modes.ts';
import { branchOf, unitOf } from '../../core/lookup.ts';
import { messageOf } from '../../core/problem.ts';
import type { Trial } from '../../core/queue/effects.ts';
import type { Landing } from '../../core/queue/events.ts';
import { landingTip } from '../../core/queue/state.ts';
import type { Landed, MergeMade } from '../../core/results.ts';
import { checkedOutAt, ensureBranch } from '../../git/branches.ts';
import { landMerge } from '../../git/land.ts';
import { makeMerge } from '../../git/merge.ts';
import { movedByHand } from '../branches.ts';
import type { Context, Job } from '../context.ts';
import { givenRoom } from './room.ts';

const LOOK_AGAIN_MS = 1000;

/** Makes each entry's merge commit on the one before, on no branch. One that cannot be made is passed over. */
export async function makeBatch(
  job: Job,
  { entries, onto }: Pick<Trial, 'entries' | 'onto'>,
): Promise<MergeMade[] | { checkedOut: string }> {
  const { paths, store, signal } = job;
  const { base, sync } = store.run;
  const checkedOut = modeOf(store.run).ownsBase && (await checkedOutAt(paths, base));
  if (checkedOut) return { checkedOut };

  const made: MergeMade[] = [];
  let tip = onto;
  for (const { unit, sha } of entries) {
    signal.throwIfAborted();
    const message = unit
      ? `Merge ${unit}: ${unitOf(store.run, unit).task.title}`
      : `Merge ${sync?.branch} into ${base}`;
    // Every batch that still counts is in the history of the newest merge, so one ref keeps them all.
    const request = { baseSha: tip, sha, message, keepAs: 'merge', signal };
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
  const request = { base: store.run.base, baseSha: landing.onto, commit: landingTip(landing), sources };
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
