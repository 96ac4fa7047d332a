import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BINARY } from '../support/fleet.ts';
import { openTerminal } from '../support/terminal.ts';
import { makeFleetWithHosts } from './support/fleet.ts';
import { listens } from './support/relay.ts';

const SERVER = `require('http').createServer((request, response) => {
  response.setHeader('machine', process.env.MACHINE);
  if (request.method === 'POST') request.pipe(response);
  else response.end(process.env.PORT);
}).listen(process.env.PORT, '127.0.0.1', () => console.log('serving'));`;
const LISTENS = 'echo ready; while read -r line; do echo "heard $line"; eval "$line"; done';
/** Keeps a conversation where Claude Code does. */
const STAND_IN = `#!/bin/sh
for word; do
  case $last in
    --session-id) mkdir -p ~/.claude/projects/all; echo '{"type":"user"}' >~/.claude/projects/all/$word.jsonl ;;
    --resume) echo "resumed on $(hostname)"; exec sleep 3600 ;;
  esac
  last=$word
done
echo work >work.txt && git add work.txt && git commit -qm Work && "$PANEFLEET" done
`;
const config = { dev: 'node -e "$(cat "$STAGE/server.js")"', checks: ['echo "checked on $MACHINE"'] };

async function start(kind, builder = LISTENS) {
  const fleet = await makeFleetWithHosts({
    [kind]: { box: { panes: 2 } },
    config: { ...config, hosts: { local: { panes: 0 } } },
  });
  writeFileSync(join(fleet.stage, 'server.js'), SERVER);
  await fleet.init();
  await fleet.add('retry', builder);
  await fleet.ok('dispatch', 'retry');
  await expect.poll(() => fleet.ranOn('retry')).not.toBe('');
  await expect.poll(async () => (await fleet.pane('retry'))?.id).toBeTruthy();
  const network = kind === 'ssh' ? fleet.hosts.box.relay : fleet.cluster.api;
  return {
    fleet,
    network,
    machine: fleet.ranOn('retry'),
    processes: () => (fleet.cluster ?? fleet.hosts.box).processes().map(({ command }) => command),
    terminal: (...args) =>
      openTerminal({
        argv: [process.execPath, BINARY, ...args],
        cwd: fleet.repo.dir,
        env: fleet.env,
        columns: 160,
      }),
    isBack: () => expect.poll(async () => (await fleet.run('shell', 'retry', 'true')).status).toBe(0),
  };
}

test.each(['ssh', 'nomad'])(
  'by %s, a person attaches, has a shell, and is brought back from a silent link',
  async (kind) => {
    const { fleet, network, machine, terminal, processes, isBack } = await start(kind);

    const words = ['a b', '$(touch x)', `it's "so"`, 'é\\n\n!', '', '*'];
    const echoed = await fleet.run('shell', 'retry', '--', 'printf', '[%s]', ...words);
    expect(echoed).toEqual({ status: 0, stdout: words.map((word) => `[${word}]`).join(''), stderr: '' });
    const line = 'cat; echo "$MACHINE $PANEFLEET_UNIT" >&2; exit 255';
    expect(await fleet.run('shell', 'retry', '--', 'sh', '-c', line, { input: 'in' })).toEqual({
      status: 255,
      stdout: 'in',
      stderr: `${machine} retry`,
    });
    const { host, path } = JSON.parse(await fleet.ok('path', 'retry', '--json'));
    expect([host, path]).toEqual(['box', await fleet.ok('shell', 'retry', 'pwd')]);
    expect(await fleet.run('path', 'retry')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining(`is on box, at ${path}`),
    });

    const pane = terminal('attach', 'retry');
    await pane.shows('ready');
    await pane.type('true one\r').shows('heard true one');
    pane.press('Ctrl-q');
    expect((await pane.exited).exitCode).toBe(0);
    expect(pane.text().trim()).toBe('');

    const shell = terminal('shell', 'retry');
    await shell.shows('You are in', path);
    await shell.type('echo "on $MACHINE"; sleep 901\r').shows(`on ${machine}`);
    await expect.poll(processes).toContain('sleep 901');
    shell.press('Ctrl-c');
    await expect.poll(processes).not.toContain('sleep 901');
    await shell.resize(131, 30).type('until [ "$(stty size)" = "30 131" ]; do sleep 0.1; done; exit 7\r');
    expect((await shell.exited).exitCode).toBe(7);

    const cutOff = terminal('attach', 'retry');
    await cutOff.shows('heard true one');
    const command = fleet.run('shell', 'retry', 'sleep', '902');
    await expect.poll(processes).toContain('sleep 902');
    if (kind === 'ssh') expect(network.accepted()).toBe(1);
    network.freeze();
    expect((await cutOff.exited).exitCode).toBe(1);
    await cutOff.shows('You were cut off from retry');
    expect(cutOff.emulator.buffer.active.type).toBe('normal');
    expect(cutOff.emulator.modes.mouseTrackingMode).toBe('none');
    expect(await command).toMatchObject({ status: 1, stderr: expect.stringContaining('cut off') });
    expect((await fleet.run('shell', 'retry', 'true')).stderr).toContain('unreachable');
    network.heal();
    await isBack();
    await expect.poll(processes).not.toContain('sleep 902');
  },
);

test.each(['ssh', 'nomad'])(
  'by %s, a dev server keeps one address here until it is stopped',
  async (kind) => {
    const { fleet, network, machine, terminal, isBack } = await start(kind);
    const [address, port] = /http:\/\/localhost:(\d+)/.exec(await fleet.ok('dev', 'retry'));
    const answer = () =>
      fetch(address).then(
        (response) => response.headers.get('machine'),
        () => null,
      );
    expect(await answer()).toBe(machine);
    expect(await (await fetch(address)).text()).not.toBe(port);
    const body = 'é0123456789'.repeat(100_000);
    const echoes = Array.from({ length: 15 }, () =>
      fetch(address, { method: 'POST', body }).then((it) => it.text()),
    );
    expect((await Promise.all(echoes)).every((echo) => echo === body)).toBe(true);
    if (kind === 'ssh') expect(network.accepted()).toBe(1);

    const output = terminal('dev', 'retry', '--attach');
    await output.shows('serving');
    expect((await output.press('Ctrl-q').exited).exitCode).toBe(0);

    network.cut();
    await expect.poll(answer).toBe(null);
    network.heal();
    await isBack();
    await expect.poll(answer).toBe(machine);
    await fleet.crash();
    await expect.poll(answer).toBe(machine);
    await expect.poll(async () => (await fleet.unit('retry')).dev?.address).toBe(address);

    await isBack();
    await fleet.ok('dev', 'retry', '--stop');
    await expect.poll(() => listens(Number(port))).toBe(false);
  },
);

test('the dashboard shows and enters what is on a host, and commits by hand travel both ways', async () => {
  const { fleet } = await start('ssh', `commit first.txt; echo draft >second.txt; ${LISTENS}`);
  const bin = join(fleet.hosts.box.home, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'quill'), '#!/bin/sh\necho "quill has $1"; read -r line; echo "$line" >>"$1"\n', {
    mode: 0o755,
  });
  const screen = fleet.openDashboard({ columns: 160, env: { EDITOR: 'quill' } });
  await screen.shows('ready');

  await screen.press('v').shows('draft');
  await screen.shows('first.txt');
  await screen.press('Esc').hides('draft');
  await screen.press('$').shows('This is box');
  await screen.type('rm second.txt; exit\r').shows('retry', 'building');
  await screen.press('Enter').shows('Ctrl-q');
  await screen.hides('building');
  fleet.hosts.box.relay.cut();
  await screen.shows('cut off from retry');
  fleet.hosts.box.relay.heal();
  await expect.poll(async () => (await fleet.run('shell', 'retry', 'true')).status).toBe(0);
  await screen.press('Enter').hides('building');
  await screen.shows('ready');
  screen.type('"$PANEFLEET" done\r');
  await expect.poll(async () => (await fleet.unit('retry')).evidence?.checks).toBe(1);
  await expect.poll(() => fleet.pane('retry')).toBe(undefined);
  expect(await fleet.ok('peek', 'retry')).toContain('heard');

  await screen.shows('retry');
  await screen.press('v').shows('first.txt');
  await screen.press('E').shows('quill has', 'first.txt');
  await screen.type('by hand\r').hides('quill has');
  await fleet.ok('shell', 'retry', '--', 'git', 'commit', '-am', 'Edit there');
  const { branch } = await fleet.unit('retry');
  expect(fleet.repo.git('show', `${branch}:first.txt`)).toContain('by hand');

  const here = fleet.repo.git('commit-tree', '-p', branch, '-m', 'Edit here', `${branch}^{tree}`).trim();
  fleet.repo.git('update-ref', `refs/heads/${branch}`, here);
  expect(await fleet.ok('shell', 'retry', '--', 'git', 'rev-parse', 'HEAD')).toBe(here);
  await expect.poll(async () => (await fleet.unit('retry')).headSha).toBe(here);

  const editors = join(fleet.stage, 'editors');
  mkdirSync(editors);
  for (const name of ['code', 'subl'])
    writeFileSync(join(editors, name), '#!/bin/sh\necho "$@" >"$0.args"\n', { mode: 0o755 });
  const { path } = JSON.parse(await fleet.ok('path', 'retry', '--json'));
  await fleet.ok('open', 'retry', { env: { VISUAL: join(editors, 'code') } });
  await expect
    .poll(() => readFileSync(join(editors, 'code.args'), 'utf8'))
    .toBe(`--wait --remote ssh-remote+box ${path}\n`);
  expect((await fleet.run('open', 'retry', { env: { VISUAL: join(editors, 'subl') } })).stderr).toContain(
    'VISUAL=vi panefleet open retry',
  );

  await fleet.ok('stop');
  expect(await fleet.ok('shell', 'retry', 'pwd')).toBe(path);
});

test('attach reopens a finished conversation on its host', async () => {
  const fleet = await makeFleetWithHosts({
    ssh: { box: { panes: 1 } },
    config: { builder: 'claude', sandbox: false, hosts: { local: { panes: 0 } } },
  });
  const bin = join(fleet.hosts.box.home, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'claude'), STAND_IN, { mode: 0o755 });
  await fleet.init();
  await fleet.add('retry');
  await fleet.ok('dispatch', 'retry');
  await fleet.reaches('retry', 'built');
  await expect.poll(() => fleet.pane('retry')).toBe(undefined);

  const argv = [process.execPath, BINARY, 'attach', 'retry'];
  const pane = openTerminal({ argv, cwd: fleet.repo.dir, env: fleet.env });
  await pane.shows('resumed on box');
  expect((await pane.press('Ctrl-q').exited).exitCode).toBe(0);
});

test('a shell in a pool ends with its job, and says so', async () => {
  const { fleet, terminal } = await start('nomad', 'gate go; build');
  const shell = terminal('shell', 'retry');
  await shell.shows('You are in');
  fleet.open('go');
  await shell.shows('cut off from retry', 'job', 'has ended');
  await expect.poll(() => fleet.pane('retry')).toBe(undefined);
  expect((await fleet.run('shell', 'retry', 'true')).stderr).toContain('panefleet reply retry');
});
