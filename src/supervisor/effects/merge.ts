import { setTimeout as sleep } from 'node:timers/promises';
import type { Landed, MergeTrial } from '../../core/inputs.ts';
import { branchOf, unitOf } from '../../core/lookup.ts';
import type { CheckLog, Landing } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import { checkedOutAt, ensureBranch } from '../../git/branches.ts';
import { landMerge } from '../../git/land.ts';
import { makeMerge } from '../../git/merge.ts';
import type { Context } from '../context.ts';
import { judge } from './checks.ts';

const LOOK_AGAIN_MS = 1000;

/** Makes the merge commit, on no branch, and checks it. BASE does not move yet. */
export async function tryMerge(
  context: Context,
  { unit: id, sha, onto }: Omit<Landing, 'commit'>,
  signal: AbortSignal,
): Promise<{ result: MergeTrial; logs: CheckLog[] }> {
  const { paths, store } = context;
  const { base, defaultBranch } = store.run;
  const path = await checkedOutAt(paths, base);
  if (path) return { result: { kind: 'checked-out', path }, logs: [] };

  const unit = id === null ? null : unitOf(store.run, id);
  const message = unit ? `Merge ${unit.id}: ${unit.task.title}` : `Merge ${defaultBranch} into ${base}`;
  const merge = await makeMerge(paths, { baseSha: onto, sha, message, signal });
  if (merge.kind === 'contained') return { result: merge, logs: [] };
  const advice = `\nRun \`git merge ${onto}\` to bring in ${base}, mend the result, and commit it.`;
  if (merge.kind === 'conflict') {
    const finding = `it conflicts with ${base} at ${shortSha(onto)} in ${merge.files.slice(0, 20).join(', ')}`;
    return { result: { kind: 'failed', findings: [finding + advice] }, logs: [] };
  }
  const { result, logs } = await judge(
    context,
    { sha: merge.commit, unit, name: `${id ?? 'run'}+merge` },
    onto,
    signal,
  );
  if (result.kind === 'passed') return { result: { kind: 'ready', commit: merge.commit }, logs };
  if (result.kind === 'inconclusive') return { result, logs };
  const findings = result.findings.map((finding) => `merged with ${base}, ${finding}\n${advice}`);
  return { result: { kind: 'failed', findings }, logs };
}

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

export async function awaitBase({ paths, store }: Context, signal: AbortSignal): Promise<void> {
  while (await checkedOutAt(paths, store.run.base)) await sleep(LOOK_AGAIN_MS, undefined, { signal });
}
