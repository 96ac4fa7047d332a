import { execFile } from 'node:child_process';
import type * as z from 'zod';
import { oneLine } from '../../core/text.ts';
import type { Env } from '../../core/words.ts';
import { mask } from '../../secrets/known.ts';

const PATIENCE_MS = 20_000;

/** Nomad answered, with a no. */
export class Refusal extends Error {}

export type Request = { method: 'GET' | 'POST' | 'DELETE'; path: string; body?: unknown };

/** One request to Nomad's HTTP API. Its CLI brings the address, token, TLS, namespace and region. */
export async function askNomad<Answer>(
  env: Env,
  request: Request,
  schema: z.ZodType<Answer>,
): Promise<Answer> {
  const text = await runNomad(env, ['operator', 'api', '-X', request.method, request.path], request.body);
  // The CLI succeeds whatever the status of the answer. Nomad's errors are plain text.
  if (!/^[[{]/.test(text)) throw new Refusal(explained(text));
  const answer = schema.safeParse(JSON.parse(text));
  if (!answer.success) throw new Error('NOMAD_ADDR does not answer as Nomad does');
  return answer.data;
}

export function runNomad(env: Env, args: string[], body?: unknown): Promise<string> {
  const options = { env: cliEnv(env), cwd: '/', timeout: PATIENCE_MS, killSignal: 'SIGKILL' as const };
  return new Promise((resolve, reject) => {
    const child = execFile(
      'nomad',
      args,
      { ...options, maxBuffer: 256 * 2 ** 20 },
      (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (error.code === 'ENOENT')
          reject(new Error('nomad is not on PATH; install its CLI on this machine'));
        else if (error.killed) reject(new Error(`Nomad did not answer in ${PATIENCE_MS / 1000} s`));
        else
          reject(
            new Error(
              explained(stderr.replace(/^Error performing request: \w+ "[^"]*"/, 'no answer from Nomad')),
            ),
          );
      },
    );
    child.stdin?.on('error', () => {}).end(body === undefined ? '' : JSON.stringify(body));
  });
}

export const cliEnv = (env: Env): Env => ({ ...env, CHECKPOINT_DISABLE: '1', NOMAD_CLI_NO_COLOR: '1' });

/** Tells one cluster's list of jobs from another's. */
export const clusterOf = ({ NOMAD_ADDR, NOMAD_REGION, NOMAD_NAMESPACE }: Env): string =>
  mask([NOMAD_ADDR ?? 'the default address', NOMAD_REGION, NOMAD_NAMESPACE].filter(Boolean).join(' '));

function explained(text: string): string {
  const said = oneLine(mask(text), 300);
  return /Permission denied|ACL token/.test(said)
    ? `${said}; NOMAD_TOKEN needs list-jobs, read-job, submit-job, alloc-exec and alloc-node-exec in its namespace`
    : said;
}
