import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { scratch } from '../../support/repo.ts';
import { HOME, makeMachine, USER } from './machine.ts';
import { freePort, listens, startRelay } from './relay.ts';

/** A machine that runs OpenSSH's server behind a relay. The options are those of `makeMachine`. */
export async function startSshHost({ name = 'box', ...options } = {}) {
  const machine = makeMachine({ name, ...options });
  const client = scratch();
  const etc = join(machine.home, '.sshd');
  mkdirSync(etc);
  const port = await freePort();
  const relay = await startRelay(port);
  const [configFile, knownHosts] = ['config', 'known_hosts'].map((file) => join(client, file));

  writeFileSync(join(etc, 'authorized_keys'), makeKey(join(client, 'key')));
  writeFileSync(knownHosts, `${name} ${makeKey(join(etc, 'key'))}`);
  const variables = Object.entries(machine.env).map(([key, value]) => JSON.stringify(`${key}=${value}`));
  writeFileSync(
    join(etc, 'config'),
    `ListenAddress 127.0.0.1:${port}
HostKey ${HOME}/.sshd/key
AuthorizedKeysFile ${HOME}/.sshd/authorized_keys
AuthenticationMethods publickey
PidFile none
StrictModes no
SetEnv ${variables.join(' ')}
`,
  );
  writeFileSync(
    configFile,
    `Host ${name}
  HostName 127.0.0.1
  Port ${relay.port}
  User ${USER}
  HostKeyAlias ${name}
  IdentityFile ${join(client, 'key')}
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile ${knownHosts}
  GlobalKnownHostsFile /dev/null
  KexAlgorithms curve25519-sha256
`,
  );

  const host = {
    ...machine,
    relay,
    configFile,
    knownHosts,
    /** The arguments for `ssh` that lead there. */
    ssh: ['-F', configFile, name],
    /** Starts it again after `kill`. */
    async start() {
      machine.boot(['/usr/sbin/sshd', '-D', '-e', '-f', `${HOME}/.sshd/config`]);
      await expect.poll(async () => (await listens(port)) || machine.log()).toBe(true);
    },
    /** Runs a line of shell there, round the relay, and returns what it printed. */
    sh: async (line) => (await execa('ssh', ['-p', String(port), ...host.ssh, line])).stdout,
    processes: () => machine.processes().filter(({ command }) => !/^sshd(-\w+)?:/.test(command)),
  };
  await host.start();
  return host;
}

function makeKey(file) {
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', file]);
  return readFileSync(`${file}.pub`, 'utf8');
}
