import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BINARY, makeFleet } from '../../support/fleet.ts';
import { scratch } from '../../support/repo.ts';
import { startBuilders } from './faults.ts';

const LISTENS = 'mark "$PANEFLEET_UNIT"; cat >"$STAGE/$PANEFLEET_UNIT.heard"';

test('a stopped unit is not taken for a live one whose name begins the same', async () => {
  const fleet = makeFleet();
  await startBuilders(fleet, { api: LISTENS, 'api-v2': LISTENS });
  await fleet.ok('close', 'api');

  const sent = await fleet.run('send', 'api', 'for api');
  const closed = await fleet.ok('close', 'api');

  expect(sent).toMatchObject({ status: 3, stderr: expect.stringContaining('api is not running') });
  expect(closed).toContain('api is not running');
  await fleet.ok('send', 'api-v2', 'for api-v2');
  await expect.poll(() => fleet.staged('api-v2.heard')).toBe('for api-v2\n');
});

test('a person who types in their own tmux while workers start keeps the focus and the keys', async () => {
  const fleet = makeFleet();
  const socket = join(scratch(), 'own');
  const options = { env: fleet.env, cwd: fleet.repo.dir, encoding: 'utf8' };
  const own = (...args) => execFileSync('tmux', ['-f', '/dev/null', '-S', socket, ...args], options).trim();
  const ids = ['one', 'two', 'three'];
  for (const id of ids) await fleet.add(id, LISTENS);
  const line = '"$0" "$1" dispatch one two three & cat >"$STAGE/own.heard"';
  own('new-session', '-d', '/bin/sh', '-c', line, process.execPath, BINARY);
  onTestFinished(() => void own('kill-server'));
  const panes = () => own('list-panes', '-a', '-F', '#{pane_id} #{pane_active}');
  const before = panes();

  let typed = '';
  const typeUntilStarted = () => {
    own('send-keys', 'mine', 'Enter');
    typed += 'mine\n';
    return fleet.staged('starts').trim().split('\n').length;
  };
  await expect.poll(typeUntilStarted).toBe(3);

  await expect.poll(() => fleet.staged('own.heard')).toBe(typed);
  expect(panes()).toBe(before);
  await Promise.all(ids.map((id) => fleet.ok('send', id, 'first')));
  await expect.poll(() => ids.map((id) => fleet.staged(`${id}.heard`))).toEqual(Array(3).fill('first\n'));
});
