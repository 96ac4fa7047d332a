import { setTimeout as sleep } from 'node:timers/promises';
import { modeOf } from '../../core/delivery/modes.ts';
import { branchOf, unitOf } from '../../core/lookup.ts';
import type { Trial } from '../../core/queue/order.ts';
import type { Landing } from '../../core/records.ts';
import type { Landed, MergeTrial } from '../../core/results.ts';
import type { Run } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import { checkedOutAt, ensureBranch } from '../../git/branches.ts';
import { landMerge } from '../../git/land.ts';
import { makeMerge } from '../../git/merge.ts';
import { askGit } from '../../git/run.ts';
import type { Context, Job } from '../context.ts';
import { judge, remember } from './checks.ts';
import { hiddenByMerge } from './integrity.ts';

const LOOK_AGAIN_MS = 1000;

/** Makes the merge commit, on no branch, and checks it. BASE does not move yet. */
export async function tryMerge(job: Job, { unit: id, sha, onto }: Trial): Promise<MergeTrial> {
  const { paths, store, signal } = job;
  const { base, defaultBranch } = store.run;
  const path = modeOf(store.run).ownsBase && (await checkedOutAt(paths, base));
  if (path) return { kind: 'checked-out', path };

  const unit = id === null ? null : unitOf(store.run, id);
  const message = unit ? `Merge ${unit.id}: ${unit.task.title}` : `Merge ${defaultBranch} into ${base}`;
  const merge = await makeMerge(paths, { baseSha: onto, sha, message, keepAs: 'merge', signal });
  if (merge.kind === 'contained') return { kind: 'ready', commit: onto };
  const advice = mergeAdvice(store.run, onto);
  if (merge.kind === 'conflict') {
    const finding = `it conflicts with ${base} at ${shortSha(onto)} in ${merge.files.slice(0, 20).join(', ')}`;
    return { kind: 'failed', findings: [finding + advice], lacks: onto };
  }
  const result = await judge(job, { sha: merge.commit, unit, name: `${id ?? 'run'}+merge` }, onto);
  if (result.kind === 'failed')
    return {
      kind: 'failed',
      findings: result.findings.map((each) => `merged with ${base}, ${each}\n${advice}`),
    };
  if (result.kind !== 'passed') return result;

  const { checks, tests, flake } = result;
  const standsOn = unit && tests.length > 0 && (await askGit(paths.root, ['merge-base', '--', sha, onto]));
  const hidden = standsOn && standsOn !== onto ? await hiddenByMerge(job, standsOn, onto, tests) : [];
  if (hidden.length > 0) {
    const finding = `merged with ${base}, tests that it has gained no longer run: ${hidden.slice(0, 20).join('; ')}`;
    return { kind: 'failed', findings: [finding + advice], lacks: onto };
  }
  if (checks > 0) await remember(job, merge.commit, tests);
  return { kind: 'ready', commit: merge.commit, flake };
}

export const mergeAdvice = ({ base }: Run, sha: string): string =>
  `\nRun \`git merge ${sha}\` to bring in ${base}, mend the result, and commit it. Do not rebase.`;

export async function land(context: Context, landing: Landing): Promise<Landed> {
  const { paths, store } = context;
  const { unit, sha, onto, commit } = landing;
  const source = unit === null ? undefined : { branch: branchOf(unitOf(store.run, unit)), sha };
  const result = await landMerge(paths, { base: store.run.base, baseSha: onto, commit, source });
  if (result.kind === 'refused')
    return { kind: 'inconclusive', why: `git refused to move BASE: ${result.message}` };
  if (result.kind !== 'branch-moved') return result;
  // A deleted branch moved nowhere: the reviewed SHA is all that it held.
  if (source && result.head === null) await ensureBranch(paths.root, source.branch, sha);
  return { kind: 'moved', head: result.head ?? sha };
}

export async function awaitRelease({ paths, store, signal }: Job): Promise<void> {
  while (await checkedOutAt(paths, store.run.base)) await sleep(LOOK_AGAIN_MS, undefined, { signal });
}
