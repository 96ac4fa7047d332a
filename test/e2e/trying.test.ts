import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BINARY, isAlive, makeFleet } from '../support/fleet.ts';
import { openTerminal } from '../support/terminal.ts';

const SERVER = `require('http').createServer((_, response) => response.end(process.pid + ' ' + process.cwd()))
  .listen(process.argv[2] ?? process.env.PORT, '127.0.0.1', function () {
    if (process.argv[2]) console.log('Docs: https://example.com:443/ Local: http://127.0.0.1:' + this.address().port + '/app');
  });
process.on('SIGINT', () => { require('fs').writeFileSync(process.env.STAGE + '/interrupted', ''); process.exit(); });`;

async function builtUnit(config = {}, builder = 'build') {
  const fleet = makeFleet({
    config,
    env: { SHELL: '/bin/sh', PS1: 'ready> ', MY_API_TOKEN: 'a-token-of-mine' },
  });
  await fleet.repo.commit({ 'server.cjs': SERVER });
  await fleet.init({ builders: 1 });
  await fleet.add('api', builder);
  await fleet.ok('dispatch', 'api');
  const type = (...args) =>
    openTerminal({
      argv: [process.execPath, BINARY, ...args],
      cwd: fleet.repo.dir,
      env: fleet.env,
      columns: 160,
    });
  const merge = async () => {
    await fleet.ok('approve', 'api', '--sha', (await fleet.reaches('api', 'built')).headSha);
    await fleet.ok('merge', 'api');
  };
  return { fleet, type, merge, path: await fleet.ok('path', 'api') };
}

const get = async (address) => (await (await fetch(address)).text()).split(' ');

test('a shell is the person’s own, outlives a stop, and keeps a merged worktree until they leave', async () => {
  const { fleet, type, merge, path } = await builtUnit();
  const shell = type('shell', 'api');
  await shell.shows('ready>');
  shell.type('git tag by-hand && echo "$PWD $MY_API_TOKEN at $PORT"\r');
  await shell.shows(`${path} a-token-of-mine at`, /\d{5}/);

  await merge();
  expect((await fleet.unit('api')).note).toBe('worktree kept: your shell is open in it');
  await fleet.ok('stop');
  await fleet.ok('resume');
  shell.type('cat api.txt\r');
  await shell.shows('api 1');
  shell.type('exit 7\r');
  expect(await shell.exited).toMatchObject({ exitCode: 7 });
  await expect.poll(() => existsSync(path)).toBe(false);
  await expect
    .poll(async () => (await fleet.run('path', 'api')).stderr)
    .toContain('its checkout was retired');
});

test('an editor gets the terminal, or if it has a window, keeps the worktree while that is open', async () => {
  const { fleet, merge, path } = await builtUnit();
  const open = (env, ...files) => fleet.run('open', 'api', ...files, { env });
  expect((await open({ EDITOR: 'printf "<%s>"' }, 'a $b.txt')).stdout).toBe(`<${path}/a $b.txt>`);
  expect(await open({ EDITOR: 'true', VISUAL: '/nowhere/zed' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('/nowhere/zed, was not found'),
  });

  const code = join(fleet.stage, 'code');
  const lines =
    'echo "$@" >"$STAGE/opened"; while [ -d "$STAGE" ] && [ ! -e "$STAGE/closed" ]; do sleep 0.1; done';
  writeFileSync(code, `#!/bin/sh\n${lines}`);
  chmodSync(code, 0o755);
  expect((await open({ VISUAL: `'${code}' -r` })).stdout).toBe('api is open in code.');
  await expect.poll(() => fleet.staged('opened')).toBe(`-r --wait ${path}\n`);
  await merge();
  expect(await fleet.ok('clean')).toMatch(/^api: kept, because your editor is open in it\n/);
  fleet.open('closed');
  await expect.poll(() => existsSync(path)).toBe(false);
});

test('a dev server takes no slot, outlives the builder and the supervisor, and ends with Ctrl-c in its pane', async () => {
  const dev = `echo starting; exec '${process.execPath}' server.cjs`;
  const { fleet, type, merge, path } = await builtUnit({ dev }, 'gate go; build');
  const { address } = JSON.parse(await fleet.ok('dev', 'api', '--json')).units[0].dev;
  expect(address).toBe(`http://localhost:${await fleet.ok('shell', 'api', '--', 'printenv', 'PORT')}`);
  const [pid, cwd] = await get(address);
  expect(cwd).toBe(path);
  expect((await fleet.status()).wip.total.live).toBe(1);

  fleet.open('go');
  await merge();
  await fleet.crash();
  await expect.poll(async () => (await fleet.unit('api')).dev?.address).toBe(address);
  expect(await fleet.ok('dev', 'api')).toContain(`api runs at ${address}`);
  expect(await get(address)).toEqual([pid, path]);

  const pane = type('dev', 'api', '--attach');
  await pane.shows(`api dev · ${address}`);
  await pane.shows('starting');
  pane.press('Ctrl-c');
  await pane.exited;
  await expect.poll(() => existsSync(path)).toBe(false);
  expect(await isAlive(pid)).toBe(false);
});

test('a dev server that picks its own port is believed, is stopped gently, and starts for a person alone', async () => {
  const { fleet } = await builtUnit({ dev: `'${process.execPath}' server.cjs 0` });
  await fleet.reaches('api', 'built');
  expect(await fleet.run('dev', 'api', { env: { PANEFLEET_COORDINATOR: 'bot' } })).toMatchObject({
    status: 3,
  });
  const start = async () => (await get(/http:\/\/127\S+\/app/.exec(await fleet.ok('dev', 'api'))[0]))[0];

  const first = await start();
  expect(await fleet.ok('dev', 'api', '--stop')).toBe('The dev server of api is stopped.');
  await fleet.marked('interrupted');
  expect(await isAlive(first)).toBe(false);

  const second = await start();
  expect(await fleet.ok('stop')).toContain('The dev server of api is stopped.');
  expect(await isAlive(second)).toBe(false);
  await fleet.ok('resume');
  expect((await fleet.unit('api')).dev).toBeUndefined();
});

test('a dev command that fails says why, the project’s own is the default, and a unit with no checkout says so', async () => {
  const { fleet, path } = await builtUnit({
    dev: 'echo "http://localhost:1234 is taken, $MY_API_TOKEN"; exit 3',
  });
  const { status, stderr } = await fleet.run('dev', 'api');
  expect(status).toBe(1);
  expect(stderr).toMatch(/exited with status 3\.\nhttp:\/\/localhost:1234 is taken/);
  expect(stderr + readFileSync(/printed: (.*)/.exec(stderr)[1], 'utf8')).not.toContain('a-token-of-mine');

  fleet.configure({});
  await fleet.ok('trust');
  expect(await fleet.run('dev', 'api')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"dev"'),
  });
  writeFileSync(join(path, 'package.json'), JSON.stringify({ scripts: { start: 'exit 4', dev: 'exit 5' } }));
  expect((await fleet.run('dev', 'api')).stderr).toContain('exited with status 5');

  await fleet.add('web');
  for (const command of ['shell', 'open', 'path', 'dev'])
    expect((await fleet.run(command, 'web')).stderr).toMatch(/web has no checkout/);
});
