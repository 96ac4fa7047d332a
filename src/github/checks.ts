import { ACTIONS, type Failure, type Job, type Reported, type WorkflowRun } from '../core/github/ci.ts';
import { plainText } from '../core/text.ts';
import { at, type Github } from './client.ts';
import { isFault } from './fault.ts';
import { listAll } from './listing.ts';

const LOG_LINES = 150;
const LOG_CHARACTERS = 12_000;

/** Check suites are not asked for: those of apps that never run anything stay queued for ever. */
export async function readCi(github: Github, repository: string, sha: string): Promise<Reported> {
  const [checks, statuses] = await Promise.all([
    checkRuns(github, repository, sha),
    commitStatuses(github, repository, sha),
  ]);
  // After the jobs, so that each has its run.
  const runs = await workflowRuns(github, repository, sha);
  const jobs =
    checks ?? (await Promise.all((runs ?? []).map((run) => jobsOf(github, repository, run)))).flat();
  return { jobs: [...jobs, ...statuses], runs, actionsOnly: checks === null };
}

/** `null` where the token may not call the Checks API, as no fine-grained one may. */
async function checkRuns(github: Github, repository: string, ref: string): Promise<Job[] | null> {
  try {
    const route = 'GET /repos/{owner}/{repo}/commits/{ref}/check-runs';
    const { items } = await listAll(github, route, { ...at(repository), ref });
    return items.map(({ id, name, conclusion, output, app, check_suite }) => ({
      id: Number(id),
      name,
      app: app?.slug ?? '',
      suite: check_suite ? Number(check_suite.id) : null,
      conclusion,
      says: [output.title, output.summary, output.text].filter(Boolean).join('\n'),
    }));
  } catch (error) {
    if (isFault(error, 'refused')) return null;
    throw error;
  }
}

async function jobsOf(github: Github, repository: string, { id, suite }: WorkflowRun): Promise<Job[]> {
  const route = 'GET /repos/{owner}/{repo}/actions/runs/{run_id}/jobs';
  const { items } = await listAll(github, route, { ...at(repository), run_id: id });
  return items.map(({ id, name, conclusion }) => ({
    id: Number(id),
    name,
    app: ACTIONS,
    suite,
    conclusion,
    says: '',
  }));
}

async function commitStatuses(github: Github, repository: string, ref: string): Promise<Job[]> {
  const route = 'GET /repos/{owner}/{repo}/commits/{ref}/statuses';
  const { items } = await listAll(github, route, { ...at(repository), ref });
  return items.map(({ id, context, state, description }) => ({
    id: Number(id),
    name: context,
    app: null,
    suite: null,
    conclusion: state === 'pending' ? null : state === 'success' ? state : 'failure',
    says: description ?? '',
  }));
}

/** What a failed check says, and its job's log up to the last error. */
export async function failureOf(github: Github, repository: string, { says, job }: Failure): Promise<string> {
  const lines = job === null ? [] : plainText(await jobLog(github, repository, job)).split('\n');
  // A job goes on to clean up after its error, at length.
  const end = lines.findLastIndex((line) => line.includes('##[error]')) + 1 || lines.length;
  const log = lines.slice(Math.max(0, end - LOG_LINES), end).map((line) => line.replace(/^\S+\dZ /, ''));
  const parts = [says.slice(0, LOG_CHARACTERS), log.join('\n').slice(-LOG_CHARACTERS)];
  return github.withoutToken(parts.join('\n').trim());
}

async function jobLog({ rest }: Github, repository: string, job: number): Promise<string> {
  try {
    const route = 'GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs';
    return String((await rest.request(route, { ...at(repository), job_id: job })).data);
  } catch (error) {
    if (isFault(error, 'missing', 'refused')) return `(Its log cannot be read. ${error.message})`;
    throw error;
  }
}

async function workflowRuns(github: Github, repository: string, sha: string): Promise<Reported['runs']> {
  try {
    const { items } = await listAll(github, 'GET /repos/{owner}/{repo}/actions/runs', {
      ...at(repository),
      head_sha: sha,
    });
    return items
      .filter((run) => run.head_sha === sha)
      .map((run) => ({
        id: Number(run.id),
        name: run.name || run.path,
        suite: run.check_suite_id === undefined ? null : Number(run.check_suite_id),
        conclusion: run.status === 'completed' ? run.conclusion : null,
        workflow: Number(run.workflow_id),
        event: run.event,
        isRerun: (run.run_attempt ?? 1) > 1,
      }));
  } catch (error) {
    if (isFault(error, 'missing', 'refused')) return null;
    throw error;
  }
}
