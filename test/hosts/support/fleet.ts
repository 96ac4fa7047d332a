import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFleet } from '../../support/fleet.ts';
import { scratch } from '../../support/repo.ts';
import { AGENT } from './machine.ts';
import { startNomad } from './nomad.ts';
import { startSshHost } from './ssh-host.ts';

/** An agent for panefleet.json that is scripted, and counted across machines. */
export const scripted = (name = 'scripted') => ({ command: ['/bin/sh', AGENT, name] });

/**
 * `makeFleet`, with an SSH host for each entry of `ssh`, such as `{ big: { panes: 2 } }`. The entries
 * go into the config's `hosts`, and the user's `ssh` knows each by its name. The entries of `nomad`
 * are pools of one `cluster`, which takes the options of `startNomad`.
 */
export async function makeFleetWithHosts({
  ssh = {},
  nomad = {},
  cluster: clusterOptions = {},
  share = [],
  config = {},
  env = {},
  ...options
} = {}) {
  const stage = scratch();
  const shared = { share: [stage, ...share], env: { STAGE: stage } };
  const hosts = {};
  const entries = {};
  // What is made first is removed last, so the hosts are still there when the fleet stops.
  for (const [name, entry] of Object.entries(ssh)) {
    hosts[name] = await startSshHost({ name, ...shared });
    entries[name] = { ssh: name, ...entry };
  }

  const pools = Object.entries(nomad);
  const cluster = pools.length > 0 ? await startNomad({ ...shared, ...clusterOptions }) : undefined;
  for (const [name, entry] of pools) entries[name] = { nomad: { cpu: 500, memory: 512 }, ...entry };

  const PATH = [usersSsh(Object.values(hosts)), cluster?.bin ?? [], process.env.PATH].flat().join(':');
  const fleet = makeFleet({ ...options, stage, env: { PATH, ...cluster?.env, ...env } });
  const { configure } = fleet;
  Object.assign(fleet, {
    hosts,
    cluster,
    configure: (more) =>
      configure({
        ...more,
        hosts: { ...entries, ...more.hosts },
        agents: { scripted: scripted(), ...more.agents },
      }),
    peakLivePanes: (role = 'builder') =>
      Math.max(0, ...fleet.staged(`counts.${role}`).split('\n').map(Number)),
    /** The machine that an attempt ran on, as its worker saw it: a host's name, or `local`. */
    ranOn: (unit, role = 'builder', attempt = 1) => fleet.staged(`${unit}.${role}.${attempt}.machine`).trim(),
  });
  fleet.configure(config);
  return fleet;
}

/** A folder with an `ssh` that reads the hosts' config. OpenSSH looks for the user's own whatever HOME is. */
function usersSsh(hosts) {
  const dir = scratch();
  const [bin, config] = [join(dir, 'bin'), join(dir, 'config')];
  mkdirSync(bin);
  writeFileSync(config, hosts.map(({ configFile }) => `Include ${configFile}\n`).join(''));
  writeFileSync(join(bin, 'ssh'), `#!/bin/sh\nexec /usr/bin/ssh -F '${config}' "$@"\n`, { mode: 0o755 });
  return bin;
}
