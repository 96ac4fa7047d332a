import type { Look } from '../delivery/records.ts';
import { oneLine } from '../text.ts';

/** A check run, or a commit status under the conclusion that matches its state. Newer ones have higher ids. */
export type Job = {
  id: number;
  name: string;
  /** The app that reports it; `null` for a status. */
  app: string | null;
  suite: number | null;
  /** `null` until it ends. */
  conclusion: string | null;
  /** What it says of itself. */
  says: string;
};

/** A run of a workflow of GitHub Actions. Its jobs are those of its suite. */
export type WorkflowRun = Pick<Job, 'id' | 'name' | 'suite' | 'conclusion'> & {
  workflow: number;
  event: string;
  isRerun: boolean;
};

/** All that GitHub has on one commit. `runs` is `null` where the token may not list them. */
export type Reported = {
  jobs: Job[];
  runs: WorkflowRun[] | null;
  /** The token may not read check runs, so those of other apps than Actions are missing. */
  actionsOnly?: boolean;
  /** GitHub's own word that some check of the pull request has not passed. */
  unstable?: boolean;
};

/** `job` is set where it is one of GitHub Actions, and so has a log. */
export type Failure = { name: string; says: string; job: number | null };

type Ci = Pick<Look, 'checks' | 'pending'> & { failures: Failure[] };

export const ACTIONS = 'github-actions';
/** On any other event, such as a labeler's `pull_request_target`, a workflow is not given this commit. */
const ON_THE_COMMIT = ['push', 'pull_request', 'merge_group', 'workflow_dispatch'];
const CHORE = /\b(label(s|l?er|l?ing)?|cla|dco|wip)\b/i;
const TESTS = /\bci\b|(?<!la)test/i;
const FAILED = ['failure', 'timed_out'];
/** Any other end, such as being cancelled or awaiting approval, says nothing of the code, and is waited out. */
const HARMLESS = ['success', 'neutral', 'skipped'];

/**
 * Green takes something that tested the commit and passed, with nothing failed or still to come. A workflow that
 * cannot start is a builder's to mend only if the work `changesWorkflows`.
 */
export function judgeCi(reported: Reported, changesWorkflows: boolean): Ci {
  const all = reported.runs ?? [];
  const runs = newest(all, kindOf).filter(({ event }) => ON_THE_COMMIT.includes(event));
  const jobs = currentJobs(reported.jobs, all);
  const failures = jobs
    .filter(({ conclusion }) => isIn(FAILED, conclusion))
    .map(({ id, name, says, app }): Failure => ({ name, says, job: app === ACTIONS ? id : null }));
  const pending = jobs.filter(({ conclusion }) => !isIn([...FAILED, ...HARMLESS], conclusion)).map(describe);

  for (const run of runs.filter(({ conclusion }) => !isIn(HARMLESS, conclusion))) {
    if (jobs.some(({ suite, conclusion }) => suite === run.suite && !isIn(HARMLESS, conclusion))) continue;
    const says = 'The workflow failed, and none of its jobs did. See that its file under .github/ is valid.';
    if (changesWorkflows && isIn([...FAILED, 'startup_failure'], run.conclusion))
      failures.push({ name: run.name, says, job: null });
    else pending.push(`the workflow ${describe(run)}`);
  }
  if (!reported.runs && (reported.actionsOnly || jobs.some(({ app }) => app === ACTIONS)))
    pending.push('its workflow runs, which the token may not read (give it read access to Actions)');

  if (failures.length > 0) return { checks: 'failed', pending: pending.sort(), failures };
  if (pending.length === 0 && reported.actionsOnly && reported.unstable)
    pending.push('one that has not passed, which the token may not read (a classic token may)');
  if (pending.length === 0 && isTested(jobs, runs)) return { checks: 'passed', pending, failures };
  if (pending.length === 0 && jobs.length > 0)
    pending.push(`one that tests this commit, unlike ${oneLine(jobs.map(describe).sort().join(', '), 300)}`);
  return { checks: 'pending', pending: pending.sort(), failures };
}

function isTested(jobs: Job[], runs: WorkflowRun[]): boolean {
  const runOf = (job: Job) => runs.find(({ suite }) => suite === job.suite);
  const nameOf = (job: Job) => `${runOf(job)?.name ?? ''} ${job.name}`;
  const isTest = (job: Job) => TESTS.test(nameOf(job));
  const real = jobs.filter(
    (job) => (job.app !== ACTIONS || runOf(job)) && (isTest(job) || !CHORE.test(nameOf(job))),
  );
  const passed = real.filter(({ conclusion }) => conclusion === 'success');
  // Many a workflow is skipped by design. Where one of tests is, only other tests stand in for it.
  const lacksTests = real.some((job) => runOf(job)?.conclusion === 'skipped' && isTest(job));
  return lacksTests ? passed.some(isTest) : passed.length > 0;
}

/** The newest run of each check. Jobs of one name in two workflows are two checks. */
function currentJobs(jobs: Job[], runs: WorkflowRun[]): Job[] {
  const runOf = (job: Job) => runs.find(({ suite }) => suite !== null && suite === job.suite);
  const current = newest(runs, kindOf);
  const sourceOf = (job: Job): string => {
    const run = runOf(job);
    return JSON.stringify([job.app, run && kindOf(run), job.name]);
  };
  const isStillAsked = (job: Job): boolean => {
    const run = runOf(job);
    const now = run && current.find((each) => kindOf(each) === kindOf(run));
    if (!now || now === run) return true;
    return jobs.some(({ suite, name }) => suite === now.suite && name === job.name);
  };
  return newest(jobs.filter(isStillAsked), sourceOf).map((job) => {
    const run = runOf(job);
    // Until its turn comes, a job that is being run again shows how it failed before.
    return run?.isRerun && !run.conclusion && isIn(FAILED, job.conclusion)
      ? { ...job, conclusion: null }
      : job;
  });
}

/** One that was skipped, as when a label starts its workflow again, replaces none that ran. */
function newest<Run extends Job | WorkflowRun>(runs: Run[], keyOf: (run: Run) => string): Run[] {
  const ran = ({ conclusion }: Run): number => (conclusion === 'skipped' ? 0 : 1);
  const inOrder = runs.toSorted((a, b) => ran(a) - ran(b) || a.id - b.id);
  return [...new Map(inOrder.map((run) => [keyOf(run), run])).values()];
}

const kindOf = ({ workflow, event }: WorkflowRun): string => `${workflow} ${event}`;

const isIn = (conclusions: string[], conclusion: string | null): boolean =>
  conclusions.includes(conclusion ?? '');

const describe = ({ name, conclusion }: Job | WorkflowRun): string =>
  conclusion && conclusion !== 'success' ? `${name} (${conclusion})` : name;
