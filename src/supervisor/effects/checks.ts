import { unhandled } from '../../core/problem.ts';
import { fenced, list } from '../../core/prompts/parts.ts';
import { describeFailure, type Ran } from '../../core/ran.ts';
import type { BaseRed, Failed, Inconclusive } from '../../core/results.ts';
import { blame } from '../../core/tests/blame.ts';
import { failedIn, type Test, titleOf } from '../../core/tests/names.ts';
import { linesAt } from '../../git/project.ts';
import type { Job } from '../context.ts';
import { keepPass, type Outcome, remember, runOnce, runOrReuse, type Subject } from './check-run.ts';

export type Judgement =
  { kind: 'passed'; checks: number; tests: Test[]; flake?: string } | Failed | Inconclusive | BaseRed;

/** Runs the checks on a commit and, if they fail, on the BASE that it stands on, until it is clear whose failure that is. */
export async function judge(job: Job, subject: Subject, baseSha: string): Promise<Judgement> {
  const shared = job.settings.config().checks.length;
  const checks = shared + (subject.unit?.task.verification.length ?? 0);
  if (checks === 0) return { kind: 'passed', checks, tests: [] };
  const [head, base]: [Outcome[], Outcome[]] = [[], []];
  const passes = (runs: Outcome[]) => runs.map(({ failure }) => !failure);
  const askBase = async () =>
    void base.push(shared > 0 ? await runOnBase(job, baseSha, subject) : NOTHING_TO_FAIL);

  const first = await runOrReuse(job, subject);
  if (!first.failure) {
    await keepPass(job, first);
    return { kind: 'passed', checks, tests: first.tests };
  }
  for (head.push(first); ; ) {
    const failed = head.findLast(({ failure }) => failure) ?? first;
    const tests = head.findLast(({ failure }) => !failure)?.tests ?? [];
    const failure = failed.failure ?? first.failure;
    const what = describeFailure(failure, failedIn(failed.tests).map(titleOf));
    // To find that out again would take as long again, or tell nothing of the machine's own lack.
    if (
      failure.outcome === 'timed-out' ||
      (failure.kind === 'mission check' && failure.outcome !== 'failed')
    ) {
      await askBase();
      const red = base.at(-1);
      return red?.failure
        ? { kind: 'base-red', why: await whyRed(job, baseSha, red) }
        : { kind: 'inconclusive', why: `${what} (log: ${failure.log})` };
    }
    const failing = head.flatMap((run) => failedIn(run.tests).map(titleOf));
    const known = new Set(base.flatMap((run) => run.tests.map(titleOf)));
    const failsInOwnTests =
      failing.length > 0 && known.size > 0 && !failing.some((title) => known.has(title));
    const next = blame({ head: passes(head), base: passes(base), failsInOwnTests });

    const tally = (runs: Outcome[]) => `${runs.filter((run) => run.failure).length} of ${runs.length} runs`;
    switch (next) {
      case 'run-head':
        head.push(await runOnce(job, subject));
        break;
      case 'run-base':
        await askBase();
        break;
      case 'flaky-base':
        return { kind: 'passed', checks, tests, flake: `BASE failed ${tally(base)} too. Here ${what}` };
      case 'flaky-once':
        return {
          kind: 'passed',
          checks,
          tests,
          flake: `it failed ${tally(head)}, and BASE ${tally(base)}: ${what}`,
        };
      case 'flaky-head':
        return findingOf(
          `its checks are flaky: they failed ${tally(head)}, and on BASE ${tally(base)}; ${what}`,
          failed,
          failure,
        );
      case 'failed':
        return findingOf(what, failed, failure);
      case 'base-red':
        return { kind: 'base-red', why: await whyRed(job, baseSha, base.at(-1)) };
      default:
        return unhandled(next);
    }
  }
}

const NOTHING_TO_FAIL: Outcome = { ran: [], tests: [], failure: undefined, withheld: '' };

function findingOf(what: string, { tests, withheld }: Outcome, { tail, log }: Ran): Failed {
  const names = list(failedIn(tests).slice(0, 20).map(titleOf));
  const parts = [
    what,
    names && `The tests that failed:\n\n${names}`,
    `The end of its output:\n\n${fenced(tail)}`,
    `All of it: ${log}${withheld}`,
  ];
  return { kind: 'failed', findings: [parts.filter(Boolean).join('\n\n')] };
}

/** A first failure is tried again at once. */
export async function whyBaseIsRed(
  job: Job,
  sha: string,
  within: Pick<Subject, 'unit' | 'name'>,
  tries = 2,
): Promise<string | null> {
  const outcome = await runOnBase(job, sha, within);
  if (!outcome.failure) return null;
  const isWorthAnother = tries > 1 && outcome.failure.outcome !== 'timed-out';
  return isWorthAnother ? whyBaseIsRed(job, sha, within, tries - 1) : whyRed(job, sha, outcome);
}

/** With the setup that would do, where the project seems to lack one. */
async function whyRed(
  { paths, settings }: Job,
  sha: string,
  { failure, tests, venv, withheld }: Outcome = NOTHING_TO_FAIL,
): Promise<string> {
  const why = failure
    ? `${describeFailure(failure, failedIn(tests).map(titleOf))} (log: ${failure.log})${withheld}`
    : '';
  const isPython = venv !== undefined || failure?.kind === 'probe';
  const { setup } = settings.config();
  if (setup.length > 0 && !(isPython && !setup.some((line) => /venv|\buv\b/.test(line)))) return why;
  const found = (await linesAt(paths.home, sha)).setup;
  const lines =
    found.length > 0 || !isPython ? found : ['python3 -m venv .venv', '.venv/bin/pip install -e . pytest'];
  const without = venv
    ? `the virtualenv ${venv}, which leads into your checkout`
    : 'what is installed in your checkout';
  return lines.length > 0
    ? `${why}. Checks do not get ${without}; in panefleet.json, try "setup": ${JSON.stringify(lines)}`
    : why;
}

/** In the environment of the unit that it is run for. The tests that pass are remembered. */
export async function runOnBase(
  job: Job,
  sha: string,
  { unit, name }: Pick<Subject, 'unit' | 'name'>,
): Promise<Outcome> {
  const outcome = await runOnce({ ...job, logs: [] }, { sha, unit, name: `${name}+base`, projectOnly: true });
  if (!outcome.failure) await remember(job, sha, outcome.tests);
  return outcome;
}
