import { unhandled } from '../../core/problem.ts';
import { baseIsSound } from '../../core/queue/passes.ts';
import { someFiles } from '../../core/queue/races.ts';
import { describeFailure } from '../../core/ran.ts';
import type { Transfer } from '../../core/records.ts';
import { shortSha } from '../../core/text.ts';
import { promote } from '../../git/promote.ts';
import type { Job } from '../context.ts';
import { keepPass, runOnce, runOrReuse } from './check-run.ts';

/** Merges that commit of BASE into the branch that was asked for, if the result passes the checks. Done again, it finds it there. */
export async function promoteBase(job: Job, sha: string): Promise<Transfer> {
  const { paths, store, signal } = job;
  const { base, policy, promotion } = store.run;
  if (!promotion) return { kind: 'failed', text: 'It was called off.' };
  const { into } = promotion;
  async function objection(commit: string): Promise<string | null> {
    if (policy.checks === null || (commit === store.run.baseSha && baseIsSound(store.run))) return null;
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
  const result = await promote(paths, {
    sha,
    into,
    message: `Merge ${base} into ${into}`,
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
      const text = `${base} (${shortSha(sha)}) is merged into ${into}, now at ${shortSha(result.commit)}`;
      return { kind: 'done', text: policy.checks === null ? `${text}, unchecked` : text };
    }
    default:
      return unhandled(result);
  }
}
