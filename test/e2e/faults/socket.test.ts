import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BINARY, isAlive, makeFleet } from '../../support/fleet.ts';
import { startBuilders, supervisorOf, tmux } from './faults.ts';

async function answerTo(fleet, message) {
  const socket = connect(fleet.paths.socket);
  socket.write(`${JSON.stringify(message)}\n`);
  const [line] = await once(createInterface(socket), 'line');
  socket.destroy();
  return JSON.parse(line);
}

const FROM_ADA = { protocol: 1, actor: { kind: 'person', name: 'ada' } };
const PAUSE = { type: 'command', id: '1', command: { type: 'autopilot', on: false }, env: {}, cwd: '/' };

test('a message that is not one gets an error, and the supervisor stays', async () => {
  const fleet = makeFleet();
  await fleet.init();
  const pid = await supervisorOf(fleet);

  for (const [message, cause] of [
    [{ ...FROM_ADA, type: 'query', query: { type: 'weather' } }, /^query\.type: /],
    [{ ...FROM_ADA, ...PAUSE }, /^build: /],
    [{ ...FROM_ADA, type: 'shout' }, /^type: /],
    [{ type: 'query', query: { type: 'status' } }, /older panefleet/],
    [{ ...FROM_ADA, actor: { kind: 'cat', name: '' }, type: 'subscribe' }, /^actor\.kind: /],
    [null, /expected object/],
  ]) {
    expect(await answerTo(fleet, message)).toEqual({
      problem: { status: 2, message: expect.stringMatching(cause) },
    });
  }

  await fleet.add('api');
  expect(await supervisorOf(fleet)).toBe(pid);
});

test("the supervisor refuses a worker's command, whatever its client says or which build that is", async () => {
  const fleet = makeFleet();
  await fleet.init();
  const stop = `'${process.execPath}' '${BINARY}' stop 2>>"$STAGE/said"; echo $? >>"$STAGE/statuses"`;
  await startBuilders(fleet, { api: `${stop}; (unset PANEFLEET; ${stop}); mark api; stay` });
  const pid = await supervisorOf(fleet);
  const { marker } = await fleet.pane('api');

  expect(fleet.staged('statuses')).toBe('3\n3\n');
  for (const claim of [{ actor: { kind: 'worker', name: 'api' } }, { env: { PANEFLEET_MARKER: marker } }]) {
    const { problem } = await answerTo(fleet, { ...FROM_ADA, ...PAUSE, build: 'an-other', ...claim });
    expect(problem).toEqual({ status: 3, message: expect.stringContaining("a person's decision") });
  }
  expect(await supervisorOf(fleet)).toBe(pid);
});

test('the ledger names a coordinator as who decided', async () => {
  const fleet = makeFleet();
  await fleet.add('api');

  await fleet.ok('park', 'api', '--class', 'duplicate', '--why', 'Seen', {
    env: { PANEFLEET_COORDINATOR: 'claude' },
  });

  await expect.poll(fleet.ledger).toContain('park decided by coordinator claude');
});

test('commands that come at once after the sockets were deleted find the same tmux server, and the worker lives', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await startBuilders(fleet, { api: 'echo $$ >"$STAGE/pid"; mark api; gate go; build' });
  const server = tmux(fleet, 'display-message', '-p', '#{pid}');

  for (const socket of [fleet.paths.socket, fleet.paths.tmuxSocket]) rmSync(socket);
  await Promise.all(['web', 'docs', 'cli'].map((id) => fleet.add(id)));

  expect(await isAlive(fleet.staged('pid'))).toBe(true);
  const { stdout } = await execa('ps', ['-eo', 'pid=,args=']);
  const servers = stdout
    .split('\n')
    .filter((line) => line.includes(fleet.paths.tmuxSocket) && line.includes('start-server'));
  expect(servers.map((line) => line.trim().split(' ')[0])).toEqual([server]);
  fleet.open('go');
  await fleet.reaches('api', 'built');
  expect(fleet.staged('starts')).toBe('api.builder.1\n');
});

test('stop finds a fleet whose sockets were deleted', async () => {
  const fleet = makeFleet();
  await fleet.init();
  const pid = await supervisorOf(fleet);

  for (const socket of [fleet.paths.socket, fleet.paths.tmuxSocket]) rmSync(socket);
  await fleet.ok('stop');

  await expect.poll(() => isAlive(pid)).toBe(false);
});
