import { randomUUID } from 'node:crypto';
import type { Config } from '../../core/config.ts';
import { isUp, platformOf } from '../../core/hosts/lookup.ts';
import type { Checked } from '../../core/ran.ts';
import type { Env } from '../../core/words.ts';
import { Unreachable } from '../../hosts/interface.ts';
import { logTrouble } from '../../storage/log.ts';
import type { CheckSpec, Setting } from '../../workplace/interface.ts';
import type { Job } from '../context.ts';
import { jobOf } from './site.ts';

/** One run of the checks, on the host that the effect was given. */
export async function checkOnHost(job: Job, spec: CheckSpec, setting: Setting): Promise<Checked> {
  const { sites, store, host, signal } = job;
  const site = sites.of(host);
  // A job that is cut off may be long in stopping, and the next run does not wait for that.
  const name = jobOf(spec.run, `${spec.name}.${randomUUID().slice(0, 8)}`);
  try {
    return await (await site.start(name, { signal, check: true })).check(spec, setting);
  } finally {
    site.end(name).catch((error) => {
      if (isUp(store.run, host) && !(error instanceof Unreachable)) logTrouble(`ending ${name}`, error);
    });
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
