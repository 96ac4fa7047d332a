import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFleet } from '../../support/fleet.ts';
import { scratch } from '../../support/repo.ts';
import { AGENT } from './machine.ts';
import { startSshHost } from './ssh-host.ts';

/** An agent for panefleet.json that is scripted, and counted across machines. */
export const scripted = (name = 'scripted') => ({ command: ['/bin/sh', AGENT, name] });

/**
 * `makeFleet`, with an SSH host for each entry of `ssh`, such as `{ big: { panes: 2 } }`. The entries
 * go into the config's `hosts`, and the user's `ssh` knows each by its name.
 */
export async function makeFleetWithHosts({ ssh = {}, config = {}, env = {}, ...options } = {}) {
  const stage = scratch();
  const shared = { share: [stage], env: { STAGE: stage } };
  const hosts = {};
  const entries = {};
  // What is made first is removed last, so the hosts are still there when the fleet stops.
  for (const [name, entry] of Object.entries(ssh)) {
    hosts[name] = await startSshHost({ name, ...shared });
    entries[name] = { ssh: name, ...entry };
  }

  const PATH = `${usersSsh(Object.values(hosts))}:${process.env.PATH}`;
  const fleet = makeFleet({ ...options, stage, env: { PATH, ...env } });
  const { configure } = fleet;
  Object.assign(fleet, {
    hosts,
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
