import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import type { NomadSettings } from '../../core/hosts/nomad-settings.ts';
import { failed, messageOf } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import type { Env } from '../../core/words.ts';
import { type Finding, finding } from '../../doctor/finding.ts';
import { askNomad, clusterOf, Refusal, runNomad } from '../../hosts/nomad/api.ts';
import { jobSpec } from '../../hosts/nomad/job-spec.ts';
import { whyUnplaced } from '../../hosts/nomad/standing.ts';
import { shortageSchema } from '../../hosts/nomad/survey.ts';

const planSchema = z.object({ FailedTGAllocs: z.record(z.string(), shortageSchema).nullish() });

/** Has Nomad plan a job of the pool's, which needs the token's rights and starts nothing. */
export async function examinePool(settings: NomadSettings): Promise<Finding[]> {
  const env = process.env as Env;
  const cli = await finding('nomad', async () =>
    oneLine((await runNomad(env, ['version'])).split('\n')[0] ?? ''),
  );
  if (cli.result === 'fail') return [cli];

  const id = `panefleet-doctor-${randomBytes(4).toString('hex')}`;
  const Job = jobSpec(id, settings, { pool: 'doctor', newBerth: 'none', holds: 'nothing', leaseSeconds: 1 });
  const address: Finding = { name: 'address', result: 'ok', detail: clusterOf(env) };
  try {
    const [plan] = await Promise.all([
      askNomad(env, { method: 'POST', path: `/v1/job/${id}/plan`, body: { Job } }, planSchema),
      askNomad(env, { method: 'GET', path: `/v1/jobs?prefix=${id}` }, z.array(z.unknown())),
    ]);
    const [shortage] = Object.values(plan.FailedTGAllocs ?? {});
    function room(): string {
      if (!shortage) return 'a node would take a job; what is installed there is seen only when one runs';
      throw failed(
        `A job would wait: ${whyUnplaced(shortage)}.\nFree a node, or change "nomad" in the config.`,
      );
    }
    const token: Finding = { name: 'token', result: 'ok', detail: 'it may list and submit jobs' };
    return [cli, address, token, await finding('room', room, 'note')];
  } catch (error) {
    const detail = messageOf(error);
    if (error instanceof Refusal)
      return [cli, address, { name: /NOMAD_TOKEN/.test(detail) ? 'token' : 'job', result: 'fail', detail }];
    const mend = `Set NOMAD_ADDR to a server that this machine can reach. It is now ${clusterOf(env)}.`;
    return [cli, { name: 'address', result: 'fail', detail: `${detail}\n${mend}` }];
  }
}
