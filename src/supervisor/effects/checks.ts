import { relative } from 'node:path';
import type { Verification } from '../../core/inputs.ts';
import { messageOf } from '../../core/problem.ts';
import { fenced } from '../../core/prompts/parts.ts';
import type { CheckLog, Unit } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import { openThrowaway, removeThrowaway } from '../../git/throwaway.ts';
import { allowedArguments } from '../../missions/allowlist.ts';
import { checkMarker, throwawayOf } from '../../storage/places.ts';
import type { Context } from '../context.ts';
import { describeFailure, failureIn, type Line, type Ran, runLines, shellLines } from './lines.ts';

/** `name` is unique among the checks that run at once. */
export type Subject = { sha: string; unit: Unit | null; name: string };

export type Judgement = { logs: CheckLog[] } & {
  result:
    | { kind: 'passed'; checks: number; flaky: boolean }
    | Extract<Verification, { kind: 'failed' | 'inconclusive' }>;
};

/** Runs the checks on a commit, and says whose fault a failure is: the commit's, or nobody's that a builder could mend. */
export async function judge(
  context: Context,
  subject: Subject,
  baseSha: string,
  signal: AbortSignal,
): Promise<Judgement> {
  const checks = context.settings.config().checks.length + (subject.unit?.task.verification.length ?? 0);
  if (checks === 0) return { result: { kind: 'passed', checks, flaky: false }, logs: [] };
  const { failure, ran, flaky } = await runTwice(context, subject, signal);
  const logs = logsOf(context, ran);
  if (!failure) return { result: { kind: 'passed', checks, flaky }, logs };

  const what = describeFailure(failure);
  if (failure.outcome !== 'failed')
    return { result: { kind: 'inconclusive', why: `${what} (log: ${failure.log})` }, logs };
  const red = failure.kind === 'mission check' ? null : await whyBaseIsRed(context, baseSha, signal, subject);
  if (red)
    return {
      result: { kind: 'inconclusive', why: `BASE at ${shortSha(baseSha)} is already red: ${red}` },
      logs,
    };
  const finding = `${what}\n\nThe end of its output:\n\n${fenced(failure.tail)}\n\nAll of it: ${failure.log}`;
  return { result: { kind: 'failed', findings: [finding] }, logs };
}

let lastGreenBase = '';

export async function whyBaseIsRed(
  context: Context,
  sha: string,
  signal: AbortSignal,
  within?: Subject,
): Promise<string | null> {
  const base = `${sha} ${context.store.run.policy.checks}`;
  if (within && base === lastGreenBase) return null;
  const { failure } = await runTwice(
    context,
    { sha, unit: null, name: `${within?.name ?? 'run'}+base` },
    signal,
  );
  if (!failure) lastGreenBase = base;
  return failure ? `${describeFailure(failure)} (log: ${failure.log})` : null;
}

/** Setup and checks in a fresh checkout, which is gone afterwards. */
export async function runOnce(
  context: Context,
  { sha, unit, name }: Subject,
  signal: AbortSignal,
): Promise<Ran[]> {
  const { paths, settings } = context;
  const { setup, checks, copy } = settings.config();
  const path = throwawayOf(paths, name);
  try {
    await openThrowaway(paths, { path, sha, copy, signal });
    const own = (unit?.task.verification ?? []).map((command) => missionLine(path, command));
    const lines = [...shellLines('setup', setup), ...shellLines('check', checks), ...own];
    return await runLines(
      context,
      lines,
      { cwd: path, marker: checkMarker(paths, name), unit: unit?.id ?? null, name },
      signal,
    );
  } finally {
    await removeThrowaway(paths, path);
  }
}

export const logsOf = ({ paths }: Context, ran: Ran[], label = ''): CheckLog[] =>
  ran.map(({ command, outcome, ms, log }) => ({
    command: label + command,
    ok: outcome === 'passed',
    ms,
    log: relative(paths.state, log),
  }));

/** The retry gets a fresh checkout too, so that it cannot pass on what the first run left behind. */
async function runTwice(context: Context, subject: Subject, signal: AbortSignal) {
  const first = await runOnce(context, subject, signal);
  if (failureIn(first)?.outcome !== 'failed') return { ran: first, failure: failureIn(first), flaky: false };
  const second = await runOnce(context, subject, signal);
  return { ran: [...first, ...second], failure: failureIn(second), flaky: true };
}

function missionLine(checkout: string, command: string): Line {
  try {
    return { kind: 'mission check', command, argv: allowedArguments(checkout, command) };
  } catch (error) {
    throw new Error(`a command of its mission cannot start: ${messageOf(error)}`);
  }
}
