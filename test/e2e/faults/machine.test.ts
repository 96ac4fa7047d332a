import { copyFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { findProgram } from '../../../src/files/find-program.ts';
import { BINARY, isAlive, makeFleet } from '../../support/fleet.ts';
import { scratch } from '../../support/repo.ts';
import { openTerminal } from '../../support/terminal.ts';
import { ends, keepSupervisorDown, linesOf, read, startBuilders, supervisorOf, tmux } from './faults.ts';

function install(file, script) {
  mkdirSync(dirname(file), { recursive: true });
  rmSync(file, { force: true });
  writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

test.runIf(process.platform === 'linux')(
  'the machine is kept awake for as long as work is under way',
  async () => {
    const bin = scratch();
    install(join(bin, 'systemd-inhibit'), `echo "$$ $*" >>'${bin}/calls'; shift 4; exec "$@"`);
    const fleet = makeFleet({ env: { PATH: `${bin}:${process.env.PATH}` } });
    const calls = () => linesOf(read(join(bin, 'calls')));
    const inhibitor = (n) => Number.parseInt(calls()[n], 10);

    await startBuilders(fleet, { api: 'mark api; gate go; build' });
    await expect.poll(calls).toEqual([expect.stringContaining('--what=sleep --mode=block')]);
    await fleet.crash();
    await ends(inhibitor(0));
    await expect.poll(calls).toHaveLength(2);
    expect(await isAlive(inhibitor(1))).toBe(true);

    fleet.open('go');
    await fleet.reaches('api', 'built');
    await ends(inhibitor(1));
  },
);

test('workers, their sandboxes and the supervisor go on after the Node that started them is removed', async () => {
  const versions = join(scratch(), 'node');
  const nodeOf = (version) => join(versions, version, 'bin/node');
  mkdirSync(dirname(nodeOf('v20.19.0')), { recursive: true });
  copyFileSync(process.execPath, nodeOf('v20.19.0'));
  // A successor is on no PATH, and one that is too old sorts before it.
  install(join(versions, 'path/node'), 'exit 127');
  const fleet = makeFleet({
    config: { checks: ['test -e api.txt'] },
    env: { PATH: `${versions}/path:${process.env.PATH}` },
  });
  fleet.script({ builder: 'mark api; gate go; build' });
  const options = { cwd: fleet.repo.dir, env: fleet.env, extendEnv: false };
  await execa(nodeOf('v20.19.0'), [BINARY, 'add', 'api', '--prompt', 'Do it'], options);
  await fleet.ok('dispatch', 'api');
  await fleet.marked('api');

  rmSync(join(versions, 'v20.19.0'), { recursive: true });
  install(nodeOf('v16.0.0'), 'exit 1');
  install(nodeOf('v22.1.0'), `: >'${fleet.stage}/successor'; exec '${process.execPath}' "$@"`);
  fleet.open('go');
  await fleet.reaches('api', 'built');
  await fleet.marked('successor');
  await fleet.add('web', 'commit api.txt; build');
  await fleet.ok('dispatch', 'web');
  await fleet.reaches('web', 'built');
  await fleet.crash();
});

/** A fleet with one live builder, whose tmux has been replaced by one that cannot talk to its server. */
async function upgradedTmux() {
  const bin = scratch();
  symlinkSync(findProgram('tmux', process.env.PATH), join(bin, 'tmux'));
  const fleet = makeFleet({ env: { PATH: `${bin}:${process.env.PATH}` } });
  await startBuilders(fleet, { api: 'echo $$ >"$STAGE/pid"; echo at work; mark api; gate go; build' });
  const server = Number(tmux(fleet, 'display-message', '-p', '#{pid}'));
  install(
    join(bin, 'tmux'),
    '[ "$1" = -V ] && exec echo tmux 9.9; echo server exited unexpectedly >&2; exit 1',
  );
  return { fleet, server, agent: Number(fleet.staged('pid')) };
}

test('after an upgrade of tmux, a person attaches, a new supervisor takes over, and the fleet stops', async () => {
  const { fleet, server } = await upgradedTmux();
  const screen = openTerminal({
    argv: [process.execPath, BINARY, 'attach', 'api'],
    cwd: fleet.repo.dir,
    env: fleet.env,
  });
  await screen.shows('at work');
  await fleet.crash();
  fleet.open('go');
  await fleet.reaches('api', 'built');
  await fleet.ok('stop');
  await ends(server);
});

test.each(['runs', 'is down'])(
  'with no tmux left for its server, the fleet stops while its supervisor %s',
  async (how) => {
    const { fleet, server, agent } = await upgradedTmux();
    const supervisor = await supervisorOf(fleet);
    writeFileSync(
      fleet.paths.server,
      JSON.stringify({ ...JSON.parse(read(fleet.paths.server)), version: '1.0' }),
    );
    if (how === 'is down') {
      await keepSupervisorDown(fleet);
      expect((await fleet.run('add', 'web', '--prompt', 'Do it')).stderr).toContain('tmux was upgraded');
    }
    expect(await fleet.ok('stop')).toContain('Stopped');
    for (const pid of [agent, supervisor, server]) await ends(pid);
  },
);
