import { mergeMessages } from '../../core/commit-messages.ts';
import { unhandled } from '../../core/problem.ts';
import { someFiles } from '../../core/queue/races.ts';
import { describeFailure } from '../../core/ran.ts';
import type { Transfer } from '../../core/records.ts';
import { shortSha } from '../../core/text.ts';
import { branchHead, isAncestor } from '../../git/branches.ts';
import { mergeBase } from '../../git/history.ts';
import { promote } from '../../git/promote.ts';
import { replay } from '../../git/replay.ts';
import { makeTie, tieBetween, withKin } from '../../git/ties.ts';
import { remoteCommitsIn } from '../../git/upstream.ts';
import type { Job } from '../context.ts';
import { keepPass, runOnce, runOrReuse } from './check-run.ts';
import { historyFor } from './history.ts';

/** Merges that commit of BASE into the branch that was asked for, if the result passes the checks. Done again, it finds it there. */
export async function promoteBase(job: Job, sha: string): Promise<Transfer> {
  const { paths, store, signal } = job;
  const { base, policy, promotion } = store.run;
  if (!promotion) return { kind: 'failed', text: 'It was called off.' };
  const { into } = promotion;
  async function objection(commit: string): Promise<string | null> {
    if (policy.checks === null) return null;
    const subject = { sha: commit, unit: null, name: 'run+promote' };
    const first = await runOrReuse(job, subject);
    if (!first.failure) await keepPass(job, first);
    const failure = first.failure && (await runOnce(job, subject)).failure;
    if (!failure) return null;
    const mend =
      commit === sha
        ? 'Mend BASE, then promote again.'
        : `To mend it: add a unit that makes BASE pass with ${into}, or merge by hand: git merge ${base}`;
    return `Nothing was promoted. With ${base} merged into ${into}, ${describeFailure(failure)} (log: ${failure.log})\n${mend}`;
  }
  const history = await historyFor(job, into, 'promote');
  const inLine = history.kind !== 'merge';
  const [remote, head] = inLine
    ? await Promise.all([remoteCommitsIn(paths.root, into, sha), branchHead(paths.root, into)])
    : [];
  if (remote && head && ![remote, head].includes((await mergeBase(paths.root, remote, head)) ?? ''))
    return {
      kind: 'refused',
      text: `${base} has commits of the remote that ${into} lacks, and ${into} has commits that are not pushed. Nothing was changed.\nOn ${into}: git pull --rebase. Then promote again.`,
    };
  const tieAt = (head: string) => tieBetween(paths.root, into, sha, head);
  const kinOf = async (head: string) => withKin(paths.root, head, await tieAt(head));
  async function record(tree: string, from: string): Promise<string> {
    if (!inLine) return history.commit({ tree, parents: [from, sha], messages: mergeMessages(base, into) });
    // The remote's commits are not copied, or the branch could never be pushed.
    const onto = remote && (await isAncestor(paths.root, from, remote)) ? remote : from;
    const tie = await tieAt(onto);
    const [since, kin] = [tie?.promoted ?? null, await withKin(paths.root, onto, tie)];
    return replay(paths, { sha, onto, tree, since, kin, commit: history.commit, signal });
  }
  const result = await promote(paths, {
    sha,
    into,
    record,
    inLine,
    kinOf,
    objection,
    signal,
  });
  switch (result.kind) {
    case 'blocked':
      return { kind: 'refused', text: result.why };
    case 'conflict': {
      const text = `${base} conflicts with ${into} in ${someFiles(result.files)}. Nothing was changed.`;
      return { kind: 'refused', text, conflicts: result.files };
    }
    case 'contained':
      return { kind: 'done', text: `${into} has all of ${base} already` };
    case 'promoted': {
      if (inLine) await makeTie(paths.root, into, { promoted: sha, copy: result.commit });
      const text = `${base} (${shortSha(sha)}) is merged into ${into}, now at ${shortSha(result.commit)}`;
      return { kind: 'done', text: policy.checks === null ? `${text}, unchecked` : text };
    }
    default:
      return unhandled(result);
  }
}
