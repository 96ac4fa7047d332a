import { plainText } from '../core/text.ts';
import { at, type Github } from './client.ts';
import { isFault } from './fault.ts';
import { listAll } from './listing.ts';

export type Check = {
  name: string;
  state: 'pending' | 'passed' | 'failed';
  /** What the check says of itself. */
  says: string;
  /** The job, where it is one of GitHub Actions and so has a log. */
  job: number | null;
};

const LOG_LINES = 150;
const LOG_CHARACTERS = 12_000;

/** A run that was cancelled, went stale or awaits approval says nothing of the code, so it stays pending. */
const CONCLUSIONS: Record<string, Check['state']> = {
  success: 'passed',
  neutral: 'passed',
  skipped: 'passed',
  failure: 'failed',
  timed_out: 'failed',
};

/** The latest check runs and commit statuses of one commit. */
export async function listChecks(github: Github, repository: string, sha: string): Promise<Check[]> {
  const commit = { ...at(repository), ref: sha };
  const [runs, statuses] = await Promise.all([
    listAll(github, 'GET /repos/{owner}/{repo}/commits/{ref}/check-runs', commit),
    listAll(github, 'GET /repos/{owner}/{repo}/commits/{ref}/statuses', commit),
  ]);
  const latest = new Map(
    statuses.items.sort((a, b) => a.id - b.id).map((status) => [status.context, status]),
  );
  // A workflow that is started again leaves its cancelled run behind, in another suite.
  const superseded = (run: (typeof runs.items)[number]): boolean =>
    run.conclusion === 'cancelled' && runs.items.some(({ name, id }) => name === run.name && id > run.id);
  return [
    ...runs.items
      .filter((run) => !superseded(run))
      .map(({ id, name, conclusion, output, app }): Check => {
        const state = CONCLUSIONS[conclusion ?? ''] ?? 'pending';
        return {
          name: state === 'pending' && conclusion ? `${name} (${conclusion})` : name,
          state,
          says: [output.title, output.summary, output.text].filter(Boolean).join('\n'),
          job: app?.slug === 'github-actions' ? Number(id) : null,
        };
      }),
    ...[...latest.values()].map(
      ({ context, state, description }): Check => ({
        name: context,
        state: state === 'success' ? 'passed' : state === 'pending' ? 'pending' : 'failed',
        says: description ?? '',
        job: null,
      }),
    ),
  ];
}

/** What a failed check says, and its job's log up to the last error. */
export async function failureOf(github: Github, repository: string, { says, job }: Check): Promise<string> {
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
