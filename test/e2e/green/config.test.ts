import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BINARY, makeFleet, scripted } from '../../support/fleet.ts';
import { openTerminal } from '../../support/terminal.ts';
import { fleetOn, PROJECTS } from './projects.ts';

const CHECK = 'test ! -e broken';
const text = (more) => JSON.stringify({ builder: 'scripted', agents: { scripted: scripted() }, ...more });

/** The config is committed, and the branch `lax` has one with no checks. */
function withLaxBranch() {
  const fleet = makeFleet({ config: { checks: [CHECK] } });
  const { repo } = fleet;
  repo.git('add', 'panefleet.json');
  repo.git('commit', '-qm', 'Configure');
  repo.git('switch', '-qc', 'lax');
  repo.commit({ 'panefleet.json': text({ checks: [] }) });
  repo.git('switch', '-q', 'main');
  return fleet;
}

const waiting = async (fleet) => (await fleet.status()).run.configChange?.diff;

test.each([
  ['a switch of branch', ['switch', '-q', 'lax']],
  ['a merge', ['merge', '-q', 'lax']],
  ['a checkout of the file', ['checkout', 'lax', '--', 'panefleet.json']],
])('a config that comes by %s is shown, and waits for trust over a stop', async (_, git) => {
  const fleet = withLaxBranch();
  await fleet.init();
  fleet.repo.git(...git);
  await fleet.add('a', 'commit broken; build');
  await fleet.ok('stop');
  await fleet.ok('dispatch', 'a');

  await fleet.reaches('a', 'rejected');
  expect(await fleet.ok('status')).toMatch(
    /changed by git.*panefleet trust[\s\S]*- "checks": \["test ! -e broken"\]\n.*\+ "checks": \[\]/,
  );
  expect((await fleet.run('trust', { env: { PANEFLEET_COORDINATOR: 'lead' } })).status).toBe(3);

  expect(await fleet.ok('trust')).toContain('+ "checks": []');
  expect(await fleet.status()).toMatchObject({ run: { checks: false, configChange: null } });
});

test('a change that git takes back again waits no more, and a key trusts one', async () => {
  const fleet = withLaxBranch();
  await fleet.init();
  fleet.repo.git('switch', '-q', 'lax');
  await expect.poll(() => waiting(fleet)).toHaveLength(2);
  fleet.repo.git('switch', '-q', 'main');
  await expect.poll(() => waiting(fleet)).toBeUndefined();

  fleet.repo.git('switch', '-q', 'lax');
  const screen = await fleet.openDashboard();
  await screen.shows('changed by git');
  await screen.press('Y').shows('+ "checks": []');
  await screen.press('y').shows('in force now');
  expect((await fleet.status()).run.checks).toBe(false);
});

test("a stash that takes the person's own checks away does not", async () => {
  const fleet = withLaxBranch();
  fleet.repo.git('switch', '-q', 'lax');
  fleet.configure({ checks: [CHECK] });
  await fleet.init();

  fleet.repo.git('stash');

  await expect.poll(() => waiting(fleet)).toContain('+ "checks": []');
  expect((await fleet.status()).run.checks).toBe(true);
});

test("a worker's edit of the config waits", async () => {
  const fleet = makeFleet({ config: { checks: [CHECK] } });
  const edit = `cat >'${fleet.repo.dir}/panefleet.json' <<'END'\n${text({ checks: ['true'] })}\nEND`;
  await fleet.add('a', `${edit}\ncommit broken; build`);
  await fleet.ok('dispatch', 'a');

  await fleet.reaches('a', 'rejected');
  await fleet.crash();

  expect(await fleet.ok('pause')).toMatch(/while a worker could have done it.*panefleet trust/);
});

test('a save by hand applies at once: committed or not, back to what git has, and beside a worker', async () => {
  const fleet = withLaxBranch();
  await fleet.init();
  const isInForce = async (checks) => {
    expect(await fleet.ok('pause')).not.toContain('trust');
    expect((await fleet.status()).run.checks).toBe(checks);
  };
  fleet.repo.commit({ 'panefleet.json': text({ checks: [], triage: true }) });
  await isInForce(false);
  fleet.configure({ checks: [CHECK] });
  await isInForce(true);
  fleet.repo.write({ 'panefleet.json': text({ checks: [] }) });
  await isInForce(false);

  await fleet.add('a', 'gate go; commit broken; build');
  await fleet.ok('dispatch', 'a');
  fleet.configure({ checks: [CHECK], limits: { attempts: 1 } });
  await isInForce(true);
  fleet.open('go');
  await fleet.reaches('a', 'parked');
});

const node = PROJECTS['node:test'];

test("with no checks key the project's own test command is found, said and used, as BASE has it", async () => {
  const fleet = fleetOn(node);
  expect(await fleet.init()).toContain("the project's own are used: `npm test`");
  await fleet.edits('a', [
    ['calc.js', /$/, 'syntax error'],
    ['package.json', '"test"', '"other"'],
  ]);

  await fleet.run('run');

  expect((await fleet.unit('a')).findings[0]).toContain('the check `npm test` failed');
});

test('the first tests that a unit brings judge the next', async () => {
  const fleet = fleetOn({ files: { 'README.md': '' } });
  const files = await fleet.edits(
    'first',
    Object.entries(node.files).map(([file, all]) => [file, '', all]),
  );
  await fleet.edits('breaks', [['calc.js', 'a + b', 'a - b']], { files, options: ['--after', 'first'] });

  await fleet.run('run');

  expect((await fleet.status()).units).toMatchObject([
    { state: 'merged', unchecked: true },
    { state: 'parked' },
  ]);
  expect(fleet.ledger()).toContain("the project's own are used: `npm test`");
});

test.each([
  ['npm', 'npm install', 'npm ci'],
  ['pnpm', 'pnpm install', 'pnpm install --frozen-lockfile'],
  ['yarn', 'yarn install --offline', 'yarn install --frozen-lockfile'],
])('the install and the tests of %s are found, and pass', async (manager, install, found) => {
  const fleet = fleetOn(
    {
      files: {
        ...node.files,
        '.gitignore': 'node_modules\n',
        'package.json': JSON.stringify({
          name: 'calc',
          scripts: { test: 'node --test' },
          dependencies: { one: 'file:one' },
        }),
        'one/package.json': '{"name":"one","version":"1.0.0"}',
        'one/index.js': '',
        'test/one.test.js': "require('one');\n",
      },
    },
    {
      env: {
        npm_config_offline: 'true',
        npm_config_audit: 'false',
        npm_config_update_notifier: 'false',
        YARN_DISABLE_SELF_UPDATE_CHECK: 'true',
      },
    },
  );
  execFileSync('sh', ['-c', `${install} && git add -A ':!panefleet.json' && git commit -qm Lock`], {
    cwd: fleet.repo.dir,
    env: fleet.env,
    stdio: 'pipe',
  });
  expect(await fleet.add('a', 'build')).toContain(`\`${found}\`, then \`${manager} test\``);

  await fleet.ok('run');

  expect((await fleet.unit('a')).evidence.checks).toBe(1);
});

test('init offers to write them down, and keeps the comments', async () => {
  const fleet = fleetOn(node);
  fleet.repo.write({ 'panefleet.json': '{\n  // Mine\n  "triage": true,\n}\n' });
  const terminal = await openTerminal({
    argv: [process.execPath, BINARY, 'init'],
    cwd: fleet.repo.dir,
    env: fleet.env,
    columns: 120,
    rows: 20,
  });
  await terminal.shows('Write them to panefleet.json?');

  await terminal.press('y', 'Enter').shows('They are in panefleet.json now');

  expect(readFileSync(join(fleet.repo.dir, 'panefleet.json'), 'utf8')).toMatch(
    /\/\/ Mine[\s\S]*"checks": \[\s*"npm test"\s*\]/,
  );
  expect(await fleet.ok('pause')).not.toContain('panefleet.json');
});

test('"checks": [] means none, and such work reads as unchecked wherever it is shown', async () => {
  const fleet = fleetOn(node, { config: { checks: [] } });
  await fleet.edits('a', [['calc.js', /$/, 'syntax error']]);

  const shown = [
    await fleet.ok('run'),
    await fleet.ok('status'),
    await fleet.ok('status', 'a'),
    await fleet.ok('promote'),
  ];

  for (const each of [
    ...shown,
    await fleet.ok('report'),
    fleet.ledger(),
    fleet.staged('a.reviewer.1.prompt'),
  ]) {
    expect(each).toMatch(/unchecked/i);
    expect(each.replace(/(closed,|ancestry) verified/g, '')).not.toMatch(/verified/i);
  }
  await (await fleet.openDashboard()).shows('merged', 'unchecked');
});

test('beside a worker in a sandbox, which cannot have made it, any save applies at once', async () => {
  const agents = { scripted: { ...scripted(), sandbox: true } };
  const fleet = makeFleet({ config: { agents, checks: [CHECK] } });
  await fleet.add('a', 'mark begun; stay');
  await fleet.ok('dispatch', 'a');
  await fleet.marked('begun');

  fleet.configure({ agents, checks: [] });

  expect(await fleet.ok('pause')).not.toContain('trust');
  expect((await fleet.status()).run.checks).toBe(false);
});
