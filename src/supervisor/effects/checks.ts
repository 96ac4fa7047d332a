import { relative } from 'node:path';
import { fenced } from '../../core/prompts/parts.ts';
import { describeFailure, failureIn, type Ran } from '../../core/ran.ts';
import type { Verification } from '../../core/results.ts';
import type { Unit } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import { type Job, settingOf } from '../context.ts';

/** `name` is unique among the checks that run at once. `label` goes before each command in the unit's logs. */
export type Subject = { sha: string; unit: Unit | null; name: string; label?: string };

export type Judgement =
  | { kind: 'passed'; checks: number; flaky: boolean }
  | Extract<Verification, { kind: 'failed' | 'inconclusive' }>;

/** Runs the checks on a commit, and says whose fault a failure is: the commit's, or nobody's that a builder could mend. */
export async function judge(job: Job, subject: Subject, baseSha: string): Promise<Judgement> {
  const checks = job.settings.config().checks.length + (subject.unit?.task.verification.length ?? 0);
  if (checks === 0) return { kind: 'passed', checks, flaky: false };
  const { failure, flaky } = await runTwice(job, subject);
  if (!failure) return { kind: 'passed', checks, flaky };

  const what = describeFailure(failure);
  if (failure.outcome !== 'failed') return { kind: 'inconclusive', why: `${what} (log: ${failure.log})` };
  const red = failure.kind === 'mission check' ? null : await whyBaseIsRed(job, baseSha, subject);
  if (red) return { kind: 'inconclusive', why: `BASE at ${shortSha(baseSha)} is already red: ${red}` };
  const finding = `${what}\n\nThe end of its output:\n\n${fenced(failure.tail)}\n\nAll of it: ${failure.log}`;
  return { kind: 'failed', findings: [finding] };
}

let lastGreenBase = '';

export async function whyBaseIsRed(job: Job, sha: string, within?: Subject): Promise<string | null> {
  const base = `${sha} ${job.store.run.policy.checks}`;
  if (within && base === lastGreenBase) return null;
  const { failure } = await runTwice(job, { sha, unit: null, name: `${within?.name ?? 'run'}+base` });
  if (!failure) lastGreenBase = base;
  return failure ? `${describeFailure(failure)} (log: ${failure.log})` : null;
}

/** Returns the line that failed, if one did. */
export async function runOnce(job: Job, { sha, unit, name, label = '' }: Subject): Promise<Ran | undefined> {
  const spec = { run: job.store.run.id, name, sha, own: unit?.task.verification ?? [] };
  const ran = await job.workplace.check(spec, settingOf(job, unit?.id ?? null));
  for (const { command, outcome, ms, log } of unit ? ran : [])
    job.logs.push({
      command: label + command,
      ok: outcome === 'passed',
      ms,
      log: relative(job.paths.state, log),
    });
  return failureIn(ran);
}

/** The retry gets a fresh checkout too, so that it cannot pass on what the first run left behind. */
async function runTwice(job: Job, subject: Subject) {
  const failure = await runOnce(job, subject);
  return failure?.outcome === 'failed'
    ? { failure: await runOnce(job, subject), flaky: true }
    : { failure, flaky: false };
}
