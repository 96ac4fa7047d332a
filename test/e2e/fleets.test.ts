import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { onJsonLines } from '../../src/protocol/json-lines.ts';
import { BINARY, makeFleet } from '../support/fleet.ts';
import { scratch } from '../support/repo.ts';
import { openTerminal } from '../support/terminal.ts';

/** A user with a folder that is in no repository, and one list for all their fleets. */
function makeUser() {
  const outside = scratch();
  const shared = { XDG_STATE_HOME: join(outside, 'state'), GIT_CEILING_DIRECTORIES: dirname(outside) };
  const env = { PATH: process.env.PATH, HOME: outside, USER: 'tester', LANG: 'C.UTF-8', ...shared };
  return {
    outside,
    entries: () => readdirSync(join(shared.XDG_STATE_HOME, 'panefleet', 'fleets')),
    async start(name, env = {}) {
      const fleet = makeFleet({ name, env: { ...shared, ...env } });
      await fleet.init();
      return fleet;
    },
    open: (more = {}) =>
      openTerminal({
        argv: [process.execPath, BINARY],
        cwd: outside,
        env: { ...env, ...more },
        columns: 140,
        rows: 40,
      }),
  };
}

const asking = (question) => `if [ "$PANEFLEET_ATTEMPT" = 1 ]; then
  "$PANEFLEET" ask '${question}' >"$STAGE/answer"
fi; stay`;

test('one dashboard answers questions in three repositories, whose units have the same id', async () => {
  const user = makeUser();
  const screen = user.open();
  await screen.shows('No fleets yet');

  const fleets = {};
  for (const name of ['shop', 'docs', 'api']) {
    fleets[name] = await user.start(name);
    await fleets[name].add('login', asking(`Which port for ${name}?`));
    await fleets[name].ok('dispatch', 'login');
    await screen.shows(`Which port for ${name}?`, `${name}/login`);
  }
  await screen.shows('Needs you: 3');
  await expect
    .poll(() => fleets.api.ok('status', '--all', '--line'))
    .toMatch(/^3 need you \(.*shop.*\) · 3 live · 0\/3 done$/);

  expect(await fleets.api.ok('status', '--all')).toContain(
    `panefleet -C ${fleets.shop.repo.dir} answer login`,
  );

  for (const name of Object.keys(fleets)) {
    await screen.click(`${name}/login`).shows('▸', `Which port for ${name}?`);
    await screen.press('a').shows(`${name}: Answer login`);
    await screen.type(`the port of ${name}`).press('Enter').hides(`${name}: Answer login`);
    await expect.poll(() => fleets[name].staged('answer')).toContain(`the port of ${name}`);
    await screen.hides(`Which port for ${name}?`, `${name}/login`);
  }
  for (const [name, fleet] of Object.entries(fleets))
    expect(fleet.ledger().match(/the port of \w+/g)).toEqual([`the port of ${name}`]);
});

test('each key acts on the repository under the cursor, which keeps its own environment', async () => {
  const user = makeUser();
  const [api, web] = await Promise.all(['api', 'web'].map((name) => user.start(name, { PROJECT: name })));
  for (const fleet of [api, web]) {
    await fleet.add('task', 'echo "pane of $PROJECT"; gate go; commit "$PROJECT.txt"; "$PANEFLEET" done');
  }
  const screen = user.open({ PROJECT: 'another', SHELL: '/bin/sh' });
  await screen.shows('of 2');
  const turnTo = (name) => screen.click(` ${name} `).shows(`${name}/task`, 'Do task');

  await screen.press('*').shows('2 marked');
  await screen.press('d', '2').shows('pane of api');
  await screen.shows('pane of web');
  screen.press('1');

  await turnTo('web');
  await screen.press('+').shows('builders 1/4');
  expect((await api.status()).wip.builders.cap).toBe(3);
  await screen.press('Enter').hides('Timeline');
  await screen.shows('pane of web');
  await screen.press('Ctrl-q').shows('Timeline');
  await screen.press('n').shows('web: New unit');
  await screen.type('extra').press('Tab').type('More').press('Enter').shows('web/extra');
  await screen.press('4').shows('extra ·');
  await screen.press(']').hides('extra ·');
  await screen.press('1').shows('api/task', 'Do task');

  for (const fleet of [api, web]) fleet.open('go');
  for (const fleet of [api, web]) await fleet.reaches('task', 'built');
  await screen.shows('Needs you: 2');
  for (const [name, fleet] of Object.entries({ api, web })) {
    await screen.click(`${name}/task`).shows('▸', `${name}/task`);
    await screen.press('v').shows(`${name}.txt`);
    await screen.press('$').hides('Timeline');
    screen.type(`pwd >'${fleet.stage}/shell'; exit\r`);
    await screen.shows('Timeline');
    expect(fleet.staged('shell').trim()).toBe((await fleet.unit('task')).worktree);
    await screen.press('Esc').shows('Needs you: 2');
  }
  await screen.press('L').shows('web: Land task?');
  screen.press('y');
  await web.reaches('task', 'merged');
  expect((await api.unit('task')).state).toBe('built');
});

test('fleets that are frozen, stopped, damaged, newer or gone are shown as that, and hold up no other', async () => {
  const user = makeUser();
  const names = ['fine', 'frozen', 'resting', 'damaged', 'future', 'lost'];
  const { fine, frozen, resting, damaged, future, lost } = Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await user.start(name)])),
  );
  for (const fleet of [fine, frozen, resting]) await fleet.add('task');
  await Promise.all([resting, damaged, future, lost].map((fleet) => fleet.ok('stop')));
  for (const { paths } of [resting, damaged, future, lost])
    await expect.poll(() => existsSync(paths.socket)).toBe(false);
  writeFileSync(damaged.paths.journal('test'), 'not a journal\n');
  const journal = future.paths.journal('test');
  writeFileSync(journal, readFileSync(journal, 'utf8').replace(/"version":\d+/, '"version":99'));

  const screen = user.open();
  await screen.shows('lost · stopped');
  const pid = (await frozen.status()).run.supervisorPid;
  process.kill(pid, 'SIGSTOP');
  onTestFinished(() => process.kill(pid, 'SIGCONT'));
  rmSync(lost.repo.dir, { recursive: true });
  await screen.shows('frozen · not answering');
  await screen.shows('resting · stopped');
  await screen.shows('damaged · journal unreadable');
  await screen.shows('future · newer version');
  await screen.shows('lost · moved or deleted');
  await screen.click(' frozen ').shows('frozen/task');
  await screen.press('d').shows('dispatch…');
  await screen.click(' fine ').shows('fine/task');
  await screen.press('d').shows('task waits');

  const all = async () =>
    JSON.parse(await fine.ok('status', '--all', '--json', { cwd: user.outside })).fleets;
  const found = Object.fromEntries((await all()).map((each) => [each.repository, each]));
  expect(found).toMatchObject({
    [fine.repo.dir]: { units: [{ id: 'task', state: 'building' }] },
    [frozen.repo.dir]: { condition: 'silent', units: [{ id: 'task' }] },
    [resting.repo.dir]: { condition: 'stopped', problem: null, run: { supervisorPid: null } },
    [damaged.repo.dir]: { condition: 'unreadable', run: null, units: [] },
    [future.repo.dir]: { condition: 'newer' },
    [lost.repo.dir]: { condition: 'gone' },
  });
  expect(user.entries()).toHaveLength(5);
  expect(existsSync(lost.repo.dir)).toBe(false);

  process.kill(pid, 'SIGCONT');
  await screen.hides('frozen · not answering');
  await frozen.reaches('task', 'building');
  await screen.press('q').exited;
  expect((await resting.status()).run.supervisorPid).toBe(null);

  const moved = `${resting.repo.dir}-moved`;
  renameSync(resting.repo.dir, moved);
  const listed = await fine.ok('status', '--all', { cwd: moved });
  expect(listed).toContain(`== ${resting.repo.dir} (moved or deleted)`);
  expect(listed).toContain(`== ${moved}\nRun test`);
});

test.each([
  [0, 'older', 'earlier version'],
  [99, 'newer', 'newer version'],
])('a supervisor of protocol %i is asked for nothing but its views', async (protocol, condition, words) => {
  const user = makeUser();
  const fleet = await user.start('shop');
  await fleet.ok('stop');
  await expect.poll(() => existsSync(fleet.paths.socket)).toBe(false);
  const asked = new Set();
  const supervisor = createServer((socket) => {
    onJsonLines(
      socket.on('error', () => {}),
      ({ type }) => {
        asked.add(type);
        const answer = { query: { value: {} }, subscribe: { type: 'view' } }[type];
        if (answer) socket.write(`${JSON.stringify({ ...answer, protocol })}\n`);
      },
    );
  });
  await once(supervisor.listen(fleet.paths.socket), 'listening');
  onTestFinished(() => void supervisor.close());

  const screen = user.open();
  await screen.shows(`shop · ${words}`);
  await expect
    .poll(async () => JSON.parse(await fleet.ok('status', '--all', '--json')).fleets)
    .toMatchObject([{ condition }]);
  await expect.poll(() => fleet.ok('status', '--line')).toBe(words);
  await screen.press('q').exited;
  expect([...asked]).not.toContain('command');
});

test('-C stands before or after the command, and later paths count from there', async () => {
  const user = makeUser();
  const fleet = await user.start('shop #[fg=red]#(id)');
  const { dir } = fleet.repo;
  const away = { cwd: user.outside };
  mkdirSync(join(dir, 'notes'));
  writeFileSync(join(dir, 'notes', 'task.md'), 'From the notes');

  await fleet.ok('add', 'one', '--file', 'task.md', '-C', dir, '-C', 'notes', away);
  await fleet.ok('-C', dirname(dir), 'add', 'two', '--prompt', '-C', '-C', dir, '-C', '', away);
  const { units } = JSON.parse(await fleet.ok('-C', dir, 'status', '--json', away));
  expect(units.map(({ title }) => title)).toEqual(['From the notes', '-C']);
  await expect.poll(() => fleet.ok('status', '--line', '-C', dir, away)).toBe('0/2 done');
  expect(await fleet.ok('complete', '--', '-C', dir, 'dispatch', 'o', away)).toMatch(/^one\t/);

  const refusals = [
    [['-C', 'nowhere', 'status', '--json'], '-C cannot go to nowhere: no such file or directory'],
    [['shell', 'one', 'make', '-C', 'notes'], "could be panefleet's or the command's"],
    [['status', 'one', '--all'], 'take no unit'],
  ];
  for (const [args, message] of refusals)
    expect(await fleet.run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });

  await fleet.ok('park', 'one', '--class', 'needs-human', '--why', 'Undecided');
  await fleet.ok('stop');
  await expect.poll(() => existsSync(fleet.paths.socket)).toBe(false);
  expect(await fleet.ok('status', '--line')).toBe('1 needs you · stopped · 0/2 done');
  expect(await fleet.ok('status', '--line', '--all', away)).toBe('1 needs you (shop ##[fg=red]##(id))');
  expect(existsSync(fleet.paths.socket)).toBe(false);
});
