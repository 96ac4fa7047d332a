import { randomUUID } from 'node:crypto';
import type { Config } from '../../core/config.ts';
import { isUp, platformOf } from '../../core/hosts/lookup.ts';
import { failed } from '../../core/problem.ts';
import type { Checked } from '../../core/ran.ts';
import type { Env } from '../../core/words.ts';
import { Unreachable } from '../../hosts/interface.ts';
import { logTrouble } from '../../storage/log.ts';
import type { CheckSpec, Setting } from '../../workplace/interface.ts';
import type { Job } from '../context.ts';
import { jobOf } from './site.ts';

const MOST_LOST_JOBS = 5;

/** One run of the checks, on the host that the effect was given. */
export async function checkOnHost(job: Job, spec: CheckSpec, setting: Setting, tries = 1): Promise<Checked> {
  const { sites, store, host, signal } = job;
  const site = sites.of(host);
  // A job that is cut off may be long in stopping, and the next run does not wait for that.
  const name = jobOf(spec.run, `${spec.name}.${randomUUID().slice(0, 8)}`);
  const end = () =>
    void site.end(name).catch((error) => error instanceof Unreachable || logTrouble(`ending ${name}`, error));
  const workplace = await site.start(name, { signal, check: true }).catch((error) => {
    end();
    throw error;
  });
  try {
    return await workplace.check(spec, setting).finally(end);
  } catch (error) {
    if (!(error instanceof Unreachable) || site.lasting || signal.aborted || !isUp(store.run, host))
      throw error;
    // A check that takes its own job down, as by its memory, would be run for ever.
    if (tries < MOST_LOST_JOBS) return checkOnHost(job, spec, setting, tries + 1);
    throw failed(`its job on ${host} was lost ${tries} times running while the checks ran: ${error.why}`);
  }
}

/** What a run of the checks on that host depends on, besides the commit and the config. A pool's nodes are told by its settings. */
export function givenTo(
  { store, host }: Job,
  { config, env }: { config: Config; env: Env },
): { platform: unknown[]; env: Env; copy: string[] } {
  if (host === undefined) return { platform: [], env, copy: config.copy };
  const { nomad, secrets } = config.hosts?.[host] ?? {};
  const platform = [nomad ?? platformOf(store.run, host)];
  return secrets ? { platform, env, copy: config.copy } : { platform, env: {}, copy: [] };
}
