import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { BINARY, isAlive, makeFleet } from '../support/fleet.ts';
import { scratch } from '../support/repo.ts';
import { openTerminal } from '../support/terminal.ts';

const nothingStarted = (fleet) =>
  expect([fleet.paths.state, fleet.paths.tmuxSocket].filter(existsSync)).toEqual([]);

const inTerminal = (fleet, args, env = {}) =>
  openTerminal({
    argv: [process.execPath, BINARY, ...args],
    cwd: fleet.repo.dir,
    env: { ...fleet.env, ...env },
  });

describe('conventions', () => {
  test.for([
    [['stats'], 'Did you mean status?'],
    [['status', '--jsno'], "unknown option '--jsno'"],
    [['status', 'a', 'b'], 'too many arguments'],
    [['add', 'a'], 'No task was given'],
    [['add', 'a', '--prompt', ' '], 'must not be empty'],
    [['add', 'a', '--prompt', 'x', '--file', 'y'], 'cannot be used with'],
    [['add', 'a', '--file', '/dev/zero', '--json'], 'limit of 4 MB'],
    [['add', 'a', '--file', '/dev/null'], 'is empty'],
    [['init', '--builders', '-1'], 'whole number'],
    [['wip', '--builders', '2.5'], 'whole number'],
    [['wait', 'a', '--for', 'done'], 'Allowed choices'],
    [['wait', 'a', '--for', 'built', '--timeout', 'soon'], 'seconds'],
    [['park', 'a', '--class', 'bored', '--why', 'x'], 'Allowed choices'],
    [['approve', 'a'], '--sha'],
    [['explain', 'a', '--agent', 'claude'], 'either a unit'],
    [['tail', '-f', '--json'], 'cannot be used with'],
    [['report'], 'no run yet'],
    [[], 'needs a terminal'],
  ])('%j exits 2 with two lines on stderr, and starts nothing', async ([args, cause]) => {
    const fleet = makeFleet();
    const { status, stdout, stderr } = await fleet.run(...args);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toContain(cause);
    expect(stderr.split('\n')).toHaveLength(2);
    nothingStarted(fleet);
  });

  test('--version and --help need no repository', async () => {
    const run = execa({ cwd: scratch() });
    expect((await run`${BINARY} --version`).stdout).toBe(manifest.version);
    expect((await run`${BINARY} add --help`).stdout).toMatch(/Examples:\n {2}panefleet add /);
    expect(await run({ reject: false })`${BINARY} status --json`).toMatchObject({ exitCode: 2, stdout: '' });
  });

  test('a held dispatch exits 3, with its reason on stderr and one JSON value on stdout', async () => {
    const fleet = makeFleet();
    await fleet.init({ builders: 0 });
    await fleet.add('a');
    const { status, stdout, stderr } = await fleet.run('dispatch', 'a', '--json');
    expect(status).toBe(3);
    expect(JSON.parse(stdout)).toMatchObject({ status: 3, units: [{ id: 'a', state: 'held' }] });
    expect(stderr).toContain('a is held');
    expect(await fleet.run('dispatch', 'a')).toMatchObject({ status: 3, stdout: '' });
  });

  test('a reader that hangs up is no error', async () => {
    const fleet = makeFleet();
    fleet.repo.write({
      'long.md': `RUN: long · BASE: x\n\n${'09:00Z · a · something happened\n'.repeat(50_000)}`,
    });
    const script = '{ "$0" ledger long.md --json; echo "exit $?" >&2; } | head -1';
    expect(await execa({ cwd: fleet.repo.dir })`sh -c ${script} ${BINARY}`).toMatchObject({
      stdout: '{',
      stderr: 'exit 0',
    });
  });

  test('a folder that was removed is named as the cause', async () => {
    const script = 'mkdir gone && cd gone && rmdir ../gone && exec "$0" status';
    const { exitCode, stderr } = await execa({ cwd: scratch(), reject: false })`sh -c ${script} ${BINARY}`;
    expect({ exitCode, stderr }).toEqual({
      exitCode: 2,
      stderr: expect.stringContaining('folder no longer exists'),
    });
  });
});

test('a prompt reaches its file byte for byte, by every way in', async () => {
  const fleet = makeFleet();
  const long = `\ufeff $(id) \`x\` #{pane_id}; é한\r\n${'a line\\n\n'.repeat(300_000)}\n\n`;
  fleet.repo.write({ 'sub/task.md': long });
  await fleet.ok('add', 'file', '--file', 'task.md', { cwd: join(fleet.repo.dir, 'sub') });
  await fleet.ok('add', 'stdin', '--file', '-', { input: long });
  await fleet.ok('add', 'option', '--prompt', '--version');
  const promptOf = async (id) => readFileSync((await fleet.unit(id)).promptFile, 'utf8');
  expect([(await promptOf('file')) === long, (await promptOf('stdin')) === long]).toEqual([true, true]);
  expect(await promptOf('option')).toBe('--version');
  await fleet.ok('edit', 'option', '--file', '-', { input: 'Anew\n' });
  expect(await promptOf('option')).toBe('Anew\n');
});

describe('status', () => {
  test('with no run it says how to begin, and starts nothing', async () => {
    const fleet = makeFleet();
    expect(await fleet.ok('status')).toContain('panefleet add');
    expect(await fleet.status()).toMatchObject({ run: null, units: [], panes: [], attention: [] });
    nothingStarted(fleet);
  });

  test('for one unit it keeps the shape, narrowed, and works from its worktree', async () => {
    const fleet = makeFleet();
    await fleet.add('api', undefined, '--criterion', 'It answers');
    await fleet.add('api-v2');
    await fleet.ok('dispatch', 'api', 'api-v2');
    const whole = await fleet.status();
    const one = JSON.parse(await fleet.ok('status', 'api', '--json', { cwd: whole.units[0].worktree }));
    expect(Object.keys(one)).toEqual(Object.keys(whole));
    expect(one.units).toMatchObject([{ ...whole.units[0], criteria: [{ id: 'C1' }] }]);
    expect(one.panes).toMatchObject([{ unit: 'api' }]);
    expect(await fleet.ok('status', 'api')).toMatch(/building[\s\S]*C1 open: It answers/);
    expect(await fleet.run('status', 'nobody')).toMatchObject({ status: 2, stdout: '' });
  });

  test('a question comes first, with the command that answers it', async () => {
    const fleet = makeFleet();
    await fleet.add('a', '"$PANEFLEET" ask "Tabs or spaces?" >"$STAGE/reply"; stay');
    await fleet.ok('dispatch', 'a');
    await expect
      .poll(() => fleet.ok('status'))
      .toMatch(/a: Tabs or spaces\?\n +panefleet answer a TEXT[\s\S]*\na +building/);
    await fleet.ok('answer', 'a', '--', '--tabs');
    await expect.poll(() => fleet.staged('reply')).toContain('--tabs');
  });
});

describe('wait', () => {
  test('it outlives the supervisor, and is met by a unit that has gone further', async () => {
    const fleet = makeFleet();
    await fleet.add('a', 'gate go; build');
    await fleet.ok('dispatch', 'a');
    const waiting = fleet.ok('wait', 'a', '--for', 'built', '--json');
    await fleet.crash();
    await fleet.crash();
    fleet.open('go');
    const { state, headSha } = JSON.parse(await waiting);
    expect(state).toBe('built');

    await fleet.ok('approve', 'a', '--sha', headSha);
    await fleet.ok('merge', 'a');
    await fleet.ok('stop');
    expect(await fleet.ok('wait', 'a', '--for', 'built')).toBe('a was built, and is now merged.');
    expect(await fleet.run('wait', 'a', '--for', 'rejected')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('is merged'),
    });
  });

  test('it does not miss a state that autopilot leaves at once', async () => {
    const fleet = makeFleet({ config: { limits: { rounds: null } } });
    await fleet.add('a', 'commit "$PANEFLEET_ATTEMPT.txt"; "$PANEFLEET" done');
    await fleet.ok('run', '--detach');
    let waited: unknown;
    const waiting = fleet.ok('wait', 'a', '--for', 'rejected').then((said) => {
      waited = said;
    });
    // There is no telling when `wait` has begun to look, so the unit is sent back until it has seen it.
    while (!waited) {
      await fleet.reaches('a', 'built');
      await fleet.ok('reject', 'a', '--finding', 'Again');
    }
    await waiting;
    expect(waited).toMatch(/^a was rejected, and is now/);
  });

  test('with no time-out it does not wait for ever on a builder that died', async () => {
    const fleet = makeFleet();
    await fleet.add('a', 'echo Not logged in; exit 1');
    await fleet.ok('dispatch', 'a');
    expect(await fleet.run('wait', 'a', '--for', 'built')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/a is stopped.*Not logged in/),
    });
  });

  test('it fails at the time-out, at a park and at a drop', async () => {
    const fleet = makeFleet();
    await fleet.add('a');
    await fleet.add('b');
    const failing = (text) => ({ status: 1, stdout: '', stderr: expect.stringContaining(text) });
    expect(await fleet.run('wait', 'a', '--for', 'built', '--timeout', '0.1')).toEqual(
      failing('it is queued'),
    );
    const waiting = fleet.run('wait', 'a', '--for', 'built', '--timeout', '99999999');
    await fleet.ok('park', 'a', '--class', 'refuted', '--why', 'It works');
    expect(await waiting).toEqual(failing('It works'));

    const dropped = fleet.run('wait', 'b', '--for', 'built');
    await fleet.ok('drop', 'b');
    expect((await dropped).status).toBeGreaterThan(0);
  });
});

describe('run', () => {
  test('it prints its progress and exits 0 once all is merged, and report gives the evidence', async () => {
    const fleet = makeFleet({ config: { reviewers: ['scripted'], checks: ['true'] } });
    fleet.script({ builder: 'build --summary "Wrote <b>it</b>"', reviewer: '"$PANEFLEET" verdict pass' });
    await fleet.add('a');
    await fleet.add('b', undefined, '--after', 'a');
    const progress = await fleet.ok('run');
    expect(progress).toMatch(
      /a · dispatched[\s\S]*a · MERGED=t[\s\S]*b · MERGED=t[\s\S]*OUTCOME DRY.*\nDRY: 2 units merged/,
    );
    expect(progress).not.toContain('queued');

    await fleet.ok('stop');
    const report = await fleet.ok('report');
    expect(report).toMatch(/^# Run .*: DRY\n/);
    expect(report).toMatch(/\| a \| merged \| \w{7} \| 1 \| 2 \|/);
    expect(report).toContain('Verified: 1 commit, 1 check passed');
    expect(JSON.parse(await fleet.ok('report', '--json')).totals.states).toEqual({ merged: 2 });
  });

  test('it exits 3, saying what needs a person', async () => {
    const fleet = makeFleet();
    await fleet.add('a', 'build');
    await fleet.add('b', '"$PANEFLEET" park --class refuted --why "It works"');
    const { status, stdout, stderr } = await fleet.run('run', '--json');
    expect(status).toBe(3);
    expect(JSON.parse(stdout).units).toMatchObject([{ state: 'built' }, { state: 'parked' }]);
    expect(stderr).toMatch(/panefleet approve a --sha \w{7}[\s\S]*b: parked \(refuted\): It works/);
  });

  test.for(['pause', 'stop'])('it stays through a crash, and ends at %s', async (end) => {
    const fleet = makeFleet();
    await fleet.add('a', 'mark started; stay');
    const running = fleet.run('run');
    await fleet.marked('started');
    await fleet.crash();
    await fleet.ok(end);
    expect(await running).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('Autopilot was turned off'),
    });
  });
});

test('stop starts nothing and returns when all is gone; resume says what it found', async () => {
  const fleet = makeFleet();
  expect(await fleet.ok('stop')).toBe('Nothing is running.');
  nothingStarted(fleet);

  await fleet.add('a');
  await fleet.ok('dispatch', 'a');
  const { run, panes } = await fleet.status();
  const server = (await execa`tmux -S ${run.tmuxSocket} display-message -p #{pid}`).stdout;
  await fleet.ok('stop');
  expect(await Promise.all([run.supervisorPid, panes[0].pid, server].map(isAlive))).toEqual([
    false,
    false,
    false,
  ]);

  const ledger = fleet.ledger();
  expect(JSON.parse(await fleet.ok('stop', '--json')).message).toBe('Nothing is running.');
  expect(fleet.ledger()).toBe(ledger);
  expect(await fleet.ok('resume')).toMatch(
    /^Found run .*No supervisor runs.*\n {2}stopped \(a\): .*\na: builder %\d+ started, attempt 2/,
  );
});

test('wip shows the cap and rewrites it, in one shape', async () => {
  const fleet = makeFleet();
  await fleet.init();
  expect(await fleet.ok('wip')).toBe('builders 0/3 · reviewers 0/1');
  const changed = JSON.parse(await fleet.ok('wip', '--builders', '0', '--json'));
  expect(changed).toMatchObject({ builders: { cap: 0, live: 0 }, reviewers: { cap: 1 } });
  expect(JSON.parse(await fleet.ok('wip', '--json'))).toEqual(changed);
  expect(JSON.parse(await fleet.ok('ledger', fleet.ledgerFile(), '--json')).header.wip.builders).toBe(0);
});

test('tail prints the end of the ledger, and follows it', async () => {
  const fleet = makeFleet();
  await fleet.add('first');
  expect(await fleet.ok('tail', '-n', '1')).toMatch(/^\d\d:\d\dZ · first · queued.*$/);
  expect(JSON.parse(await fleet.ok('tail', '--json')).lines[0]).toMatch(/^RUN: /);
  const screen = inTerminal(fleet, ['tail', '-f']);
  await screen.shows('first', 'queued');
  await fleet.add('second');
  await screen.shows('second', 'queued');
});

test('peek gives colour only to a terminal that wants it, and attach returns at Ctrl-q', async () => {
  const fleet = makeFleet();
  await fleet.add(
    'a',
    String.raw`printf '\033[31mred\033[0m\n'; read -r line; echo "$line" >"$STAGE/typed"; stay`,
  );
  expect(await fleet.run('attach', 'a')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no live pane'),
  });
  await fleet.ok('dispatch', 'a');
  await expect.poll(() => fleet.ok('peek', 'a')).toBe('red');
  expect(JSON.parse(await fleet.ok('peek', 'a', '--json'))).toEqual({ unit: 'a', screen: 'red' });
  for (const [env, coloured] of [
    [{}, true],
    [{ NO_COLOR: '1' }, false],
  ]) {
    const screen = inTerminal(fleet, ['peek', 'a'], env);
    await screen.exited;
    expect(screen.output().includes('\x1b[31m'), JSON.stringify(env)).toBe(coloured);
  }

  expect(await fleet.run('attach', 'a')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('needs a terminal'),
  });
  const screen = inTerminal(fleet, ['attach', 'a'], { TMUX: '/tmp/of-the-user,1,0' });
  await screen.shows('red');
  screen.type('hello\r');
  await expect.poll(() => fleet.staged('typed')).toBe('hello\n');
  expect((await screen.press('Ctrl-q').exited).exitCode).toBe(0);
  expect(await fleet.pane('a')).toBeDefined();
});

test('explain names the rule, for a live pane and for a saved screen', async () => {
  const rules = [{ name: 'menu', activity: 'needs-input', screen: 'Pick one' }];
  const fleet = makeFleet({
    config: { agents: { mine: { command: ['sh', '-c', 'echo Pick one; sleep 600'], rules } } },
  });
  const expected = { activity: 'needs-input', reason: expect.stringContaining('menu') };
  expect(
    JSON.parse(
      await fleet.ok('explain', '--agent', 'mine', '--screen', '-', '--json', {
        input: '\ufeffPick one\r\n',
      }),
    ),
  ).toEqual(expected);
  expect(await fleet.ok('explain', '--agent', 'claude', '--screen', '/dev/null', { cwd: scratch() })).toMatch(
    /^unknown: /,
  );
  expect((await fleet.run('explain', '--agent', 'nobody', '--screen', '/dev/null')).status).toBe(2);
  await fleet.add('a', undefined, '--agent', 'mine');
  await fleet.ok('dispatch', 'a');
  await expect.poll(async () => JSON.parse(await fleet.ok('explain', 'a', '--json'))).toEqual(expected);
});

test('guard rules on a line without running it', async () => {
  const fleet = makeFleet();
  expect(await fleet.run('guard', '--cwd', fleet.repo.dir, '--command', 'touch made')).toMatchObject({
    status: 0,
    stderr: '',
  });
  expect(existsSync(join(fleet.repo.dir, 'made'))).toBe(false);
  const { status, stdout, stderr } = await fleet.run(
    'guard',
    '--cwd',
    '/no/such',
    '--command',
    'git push --force',
    '--json',
  );
  expect({ status, ruling: JSON.parse(stdout) }).toEqual({
    status: 3,
    ruling: { allowed: false, why: stderr },
  });
});

describe('doctor', () => {
  async function failures(fleet, options = {}) {
    const { status, stdout } = await fleet.run('doctor', '--json', options);
    const failed = JSON.parse(stdout).checks.filter(({ result }) => result === 'fail');
    expect(status).toBe(failed.length > 0 ? 1 : 0);
    return Object.fromEntries(failed.map(({ name, detail }) => [name, detail]));
  }

  test('it passes a sound set-up, and starts nothing', async () => {
    const fleet = makeFleet();
    expect(await failures(fleet)).toEqual({});
    nothingStarted(fleet);
  });

  test('it names every fault at once, with how to mend it', async () => {
    const fleet = makeFleet({ config: { reviewers: ['codex'] } });
    await fleet.init();
    await fleet.ok('stop');
    writeFileSync(fleet.paths.journal('test'), 'Not a journal\n');
    fleet.repo.git('config', '--unset', 'user.email');
    const onlyGit = scratch();
    symlinkSync((await execa`sh -c ${'command -v git'}`).stdout, join(onlyGit, 'git'));
    expect(await failures(fleet, { env: { PATH: onlyGit } })).toEqual({
      tmux: expect.stringContaining('Install tmux'),
      identity: expect.stringContaining('git config'),
      'agent codex': expect.stringContaining('not on PATH'),
      journal: expect.stringContaining('damaged'),
    });
  });

  test('a broken config is one fault, not many', async () => {
    const fleet = makeFleet({ config: { check: ['npm test'] } });
    expect(await failures(fleet)).toEqual({ config: expect.stringContaining('"checks"') });
  });
});
