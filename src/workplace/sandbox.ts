import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { paneEnvironment } from '../agents/environment.ts';
import { isSandboxed, missingSandbox, sandboxOf, sandboxUsers } from '../agents/sandbox/choice.ts';
import { isInUse, PORTS_IN_BLOCK } from '../checks/ports.ts';
import { slotOf } from '../checks/slots.ts';
import { writes } from '../core/roles.ts';
import type { Lack } from '../core/sandbox/explain.ts';
import { localDatabasesIn } from '../core/sandbox/hosts.ts';
import type { Policy } from '../core/sandbox/policy.ts';
import type { Env } from '../core/words.ts';
import { textOf } from '../files/if-there.ts';
import { agentLogins } from '../sandbox/hidden.ts';
import { configuredPaths, rulesFor } from '../sandbox/policy.ts';
import { registryHosts } from '../sandbox/registries.ts';
import { requireSshSigning, wakeSigner } from '../sandbox/signing.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { LaunchSpec, Setting } from './interface.ts';
import { folderOf } from './places.ts';

/** The policy for an attempt whose folder is prepared; `null` if it gets no sandbox. `own` is the environment under its account. */
export async function agentPolicy(
  paths: FleetPaths,
  spec: LaunchSpec,
  setting: Setting,
  own: Env,
): Promise<Policy | null> {
  const { asked } = sandboxOf(setting.config, setting.env, spec.agent);
  if (!asked) return null;
  const { checkout } = spec.brief;
  const env = paneEnvironment(own, setting.config.passEnv);
  const commits = writes(spec.brief);
  const [registries, services] = await Promise.all([
    registryHosts(paths.root, env),
    servicesOf(paths, checkout),
    commits && wakeSigner(checkout, env),
  ]);

  const folder = folderOf(paths, spec);
  // Its prompt names the logs of checks that failed.
  const logs = join(paths.run(spec.run), 'checks');
  for (const dir of [folder.agent, logs]) mkdirSync(dir, { recursive: true, mode: 0o700 });
  // The CLI runs or obeys these outside the sandbox.
  const read = [folder.command, folder.brief, folder.agent, logs];
  const clients = agentLogins(setting.env).filter((file) => !agentLogins(own).includes(file));
  const hide = [...asked.hide, ...clients];
  const rules = rulesFor(paths, { checkout, commits, write: [folder.dir], read }, { ...asked, hide }, env);
  if (commits) await requireSshSigning(checkout, rules, env, { unlessAgent: true });
  // An agent runs the checks too, so it needs the databases that they are pointed at.
  const { setup, checks, copy } = setting.config;
  const dotenvs = copy
    .filter((name) => /(^|\/)\.env/.test(name))
    .map((name) => textOf(join(paths.root, name)));
  const databases = localDatabasesIn([...Object.values(env), ...setup, ...checks, ...dotenvs].join('\n'));
  const opened = configuredPaths(asked.write, paths.root, env);
  return { rules, hosts: [...new Set([...registries, ...databases, ...services, ...asked.hosts])], opened };
}

/** What setup has started on the checkout's own ports. The rest stay free for the agent to bind inside. */
async function servicesOf(paths: FleetPaths, checkout: string): Promise<string[]> {
  const first = slotOf(paths, checkout)?.port;
  const ports = first ? Array.from({ length: PORTS_IN_BLOCK }, (_, place) => first + place) : [];
  const taken = await Promise.all(ports.map(isInUse));
  return ports
    .filter((_, place) => taken[place])
    .flatMap((port) => [`localhost:${port}`, `127.0.0.1:${port}`]);
}

/** The tools take a second to name their registries, which no dispatch should wait for, so this begins to ask them. */
export function prepareSandbox(
  paths: FleetPaths,
  { config, env }: Pick<Setting, 'config' | 'env'>,
): Lack | undefined {
  if (sandboxUsers(config, env).some((whose) => whose !== null && isSandboxed(config, env, whose)))
    void registryHosts(paths.root, paneEnvironment(env, config.passEnv));
  return missingSandbox(config, env);
}
