import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { isAlive, makeFleet } from '../../support/fleet.ts';
import { ends, freeze, linesOf, read, startBuilders, supervisorOf, tmux, wrap } from './faults.ts';

test('no limit fires for time asleep', async () => {
  const fleet = makeFleet();
  const began = Date.now();
  await startBuilders(fleet, { api: 'mark api; gate go; build' });
  const wake = freeze(await supervisorOf(fleet));
  fleet.configure({ limits: { attemptMinutes: (Date.now() - began + 6000) / 60_000 } });
  const limitPassed = Date.now() + (Date.now() - began) + 7000;
  // It is the first thing that the supervisor finds on waking.
  const adding = fleet.run('add', 'web', '--prompt', 'Do it');

  // Time passing is the fault itself. After it, the limit gets a tick or two in which to fire.
  await sleep(limitPassed - Date.now());
  wake();
  await sleep(1500);
  fleet.configure({});

  expect((await adding).status).toBe(0);
  fleet.open('go');
  await fleet.reaches('api', 'built');
});

test('while tmux hangs the fleet can be read, a closure keeps its slot, and all goes on afterwards', async () => {
  const fleet = makeFleet();
  await startBuilders(fleet, {
    api: 'echo $$ >"$STAGE/pid"; mark api; stay',
    web: 'mark web; gate go; build',
  });
  const thaw = freeze(Number(tmux(fleet, 'display-message', '-p', '#{pid}')));

  const closed = await fleet.run('close', 'api', { timeout: 100_000 });

  expect(closed.status).toBe(1);
  expect(fleet.ledger()).toMatch(/cannot be verified, so it keeps its slot: tmux does not answer/);
  expect(await isAlive(fleet.staged('pid'))).toBe(false);
  expect((await fleet.status()).wip.builders.live).toBe(2);
  thaw();
  await fleet.reaches('api', 'stopped');
  fleet.open('go');
  await fleet.reaches('web', 'built');
  expect(linesOf(fleet.staged('starts'))).toHaveLength(2);
});

test('a git that hangs holds up its own unit alone, and close ends it', async () => {
  const git = wrap(
    'git',
    `case $* in */slow*read-tree*) echo $$ >"$here/pid"; trap '' TERM; sleep 3600 ;; esac`,
  );
  const fleet = makeFleet({ env: { PATH: git.PATH } });
  await fleet.add('slow');
  await fleet.add('api', 'build');
  const dispatching = fleet.run('dispatch', 'slow');
  await expect.poll(() => read(git.file('pid'))).not.toBe('');

  await fleet.ok('dispatch', 'api');
  await fleet.reaches('api', 'built');
  await fleet.ok('close', 'slow');

  await ends(read(git.file('pid')));
  expect((await dispatching).status).toBe(1);
  expect((await fleet.status()).panes).toEqual([]);
});

test('a git that hangs at a simple question is ended, and the command says so', async () => {
  const git = wrap('git', 'echo $$ >"$here/pid"; sleep 3600');
  const fleet = makeFleet();

  const { status, stderr } = await fleet.run('status', { env: { PATH: git.PATH }, timeout: 100_000 });

  expect({ status, stderr }).toMatchObject({ status: 1, stderr: expect.stringContaining('timed out') });
  await ends(read(git.file('pid')));
});

/** A tmux whose control client has these lines run, once the file `on` exists, for each capture sent to it. */
function tmuxThatCaptures(lines) {
  return wrap(
    'tmux',
    `case " $* " in *' -C '*)
  echo $$ >>"$here/clients"
  exec 3<&0
  mkfifo "$here/in.$$"
  while IFS= read -r line <&3; do
    case $line in *capture-pane*) if [ -e "$here/on" ]; then echo >>"$here/captures"; ${lines}; fi ;; esac
    printf '%s\\n' "$line"
  done >"$here/in.$$" &
  exec <"$here/in.$$" ;;
esac`,
  );
}

const CHATTY = 'mark api; until [ -e "$STAGE/go" ]; do date; sleep 0.2; done; build';

test('with captures that are slow and then fail, keys are answered and the log is not flooded', async () => {
  const slow = tmuxThatCaptures('sleep 2; line=no-such-command');
  const fleet = makeFleet({ env: { PATH: slow.PATH } });
  await startBuilders(fleet, { api: CHATTY });
  await fleet.ok('add', 'web', '--prompt', 'The second task');
  const screen = fleet.openDashboard();
  await screen.shows('api', 'building');
  writeFileSync(slow.file('on'), '');
  await expect.poll(() => read(slow.file('captures')).length).toBeGreaterThan(3);

  await screen.press('?').shows(/quit/i);
  await screen.press('Esc').shows('api', 'building');
  await screen.press('j').shows('web', 'queued');

  expect(linesOf(read(fleet.paths.log))).toHaveLength(1);
  expect((await fleet.pane('api')).attempt).toBe(1);
  rmSync(slow.file('on'));
  fleet.open('go');
  await fleet.reaches('api', 'built');
});

test('a capture that never returns times out, and its client is ended before the next', async () => {
  const stuck = tmuxThatCaptures('sleep 3600');
  const fleet = makeFleet({ env: { PATH: stuck.PATH } });
  await startBuilders(fleet, { api: CHATTY });
  const clients = () => linesOf(read(stuck.file('clients')));
  writeFileSync(stuck.file('on'), '');
  await expect.poll(() => read(stuck.file('captures'))).not.toBe('');
  rmSync(stuck.file('on'));

  await expect.poll(clients, { timeout: 90_000 }).toHaveLength(2);

  expect(await isAlive(clients()[0])).toBe(false);
  expect(read(fleet.paths.log)).toContain('tmux does not answer');
  fleet.open('go');
  await fleet.reaches('api', 'built');
});

test('a pane that prints without end holds nobody up, and its transcript is bounded', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await startBuilders(fleet, { flood: 'mark flood; yes "and on and on"' });
  await fleet.add('api', 'build');

  await fleet.ok('dispatch', 'api');
  await fleet.reaches('api', 'built');

  await expect.poll(async () => (await fleet.pane('flood')).activity).toBe('working');
  await fleet.ok('close', 'flood');
  const transcript = linesOf(await fleet.ok('peek', 'flood'));
  expect(transcript[1]).toBe('and on and on');
  expect(transcript.length).toBeLessThan(2100);
});
