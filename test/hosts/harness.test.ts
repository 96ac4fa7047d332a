import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BINARY } from '../support/fleet.ts';
import { makeRepo } from '../support/repo.ts';
import { requireOnlyLoopback } from './support/isolation.ts';
import { startSshHost } from './support/ssh-host.ts';

test('nothing is started beside an interface other than loopback', () => {
  expect(() => requireOnlyLoopback('    lo: 0 0\n  eth0: 0 0\n')).toThrow('this one has eth0');
});

test('a host is another machine, which can be cut off and killed', async () => {
  const repo = makeRepo();
  const host = await startSshHost();
  const ssh = (...args) => execa('ssh', [...host.ssh, ...args], { reject: false, stdin: 'ignore' });

  expect(await host.sh('echo $HOME $MACHINE')).toBe('/home/worker box');
  expect(await host.sh(`ls -d ${repo.dir} ${BINARY} 2>/dev/null; ps -e -o args= | grep [v]itest; :`)).toBe(
    '',
  );
  expect((await ssh('-tt', 'tty')).stdout).toContain('/dev/pts/');
  await host.sh('bwrap --unshare-all --ro-bind / / --proc /proc true');

  await ssh('tmux new-session -d sleep 1000');
  host.relay.cut();
  expect((await ssh('true')).exitCode).toBe(255);
  expect(host.processes().map(({ command }) => command)).toContain('sleep 1000');
  host.relay.freeze();
  const held = ssh('echo through');
  await expect.poll(host.relay.open).toBe(1);
  host.relay.heal();
  expect((await held).stdout).toBe('through');
  expect(host.relay.accepted()).toBe(3);

  await host.kill();
  expect((await ssh('true')).exitCode).toBe(255);
  await host.start();
  await expect.poll(host.processes).toEqual([]);
});
