import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../../src/panes/connection.ts';
import { recall, remember } from '../../src/panes/memory.ts';
import { processTable } from '../../src/panes/process-table.ts';
import { signal } from '../../src/panes/processes.ts';
import { killServer } from '../../src/panes/server.ts';
import { connected, privateServer } from './fixture.ts';

const say = (text) => ['display-message', '-p', text];
const controlClients = async (socket) =>
  (await processTable.all()).filter((row) => row.environment?.includes(Buffer.from(socket).toString('hex')));

test('each caller gets its own replies, whatever fails in between', async () => {
  const { tmux } = await connected();
  const results = await Promise.allSettled([
    tmux.run(say('a'), say('b')),
    tmux.run(say('c'), ['kill-session', '-t', '=none'], say('never')),
    tmux.run(say('never'), ['no-such-command']),
    tmux.run(['if-shell', '-F', '1', 'display-message -p d'], say('e')),
  ]);
  expect(results.map((result) => result.value ?? result.reason.message)).toEqual([
    ['a', 'b'],
    expect.stringContaining("can't find session"),
    expect.stringContaining('unknown command'),
    ['', 'd', 'e'],
  ]);
});

test('a remembered value outlives the connection', async () => {
  const { tmux, socket } = await connected();
  expect(await recall(tmux)).toBeUndefined();
  const value = { A: 'é\n"$x\\', BIG: 'x'.repeat(200_000) };
  await remember(tmux, value);
  tmux.close();
  const next = await connect(socket);
  onTestFinished(() => next.close());
  expect(await recall(next)).toEqual(value);
});

test('a hung tmux times out, leaves no client, and is used again when it wakes', async () => {
  const onGone = vi.fn();
  const { tmux, socket, ask } = await connected({ timeoutMs: 2000, onGone });
  const server = Number(ask('display-message', '-p', '#{pid}'));
  onTestFinished(() => signal(server, 'SIGCONT'));
  signal(server, 'SIGSTOP');
  for (const _ of [1, 2]) await expect(tmux.run(say('a'))).rejects.toThrow('does not answer');
  expect(await controlClients(socket)).toEqual([]);
  signal(server, 'SIGCONT');
  await expect.poll(() => tmux.run(say('b'))).toEqual(['b']);
  expect(onGone).not.toHaveBeenCalled();
});

test('a lost client is replaced, and a lost server is signalled once', async () => {
  const onGone = vi.fn();
  const { tmux, socket } = await connected({ onGone });
  signal((await controlClients(socket))[0].pid, 'SIGKILL');
  await expect.poll(() => tmux.run(say('a'))).toEqual(['a']);
  expect(onGone).not.toHaveBeenCalled();
  await killServer(socket);
  await expect.poll(() => onGone.mock.calls).toHaveLength(1);
  await expect(tmux.run(say('a'))).rejects.toThrow('server is gone');
  expect(onGone).toHaveBeenCalledOnce();
});

test('supervisors killed in the middle of a reply leave no client behind', async () => {
  const { start, socket, dir, ask } = privateServer();
  await start();
  const contents = `import { connect } from './connection.ts';
    connect(process.argv[2]).then(async (tmux) => {
      await tmux.run(['set-buffer', 'x'.repeat(200000)]);
      await Promise.race(Array.from({ length: 20 }, () => tmux.run(['show-buffer'])));
      process.kill(process.pid, 'SIGKILL');
    });`;
  const outfile = join(dir, 'supervisor.cjs');
  buildSync({ stdin: { contents, resolveDir: 'src/panes' }, bundle: true, platform: 'node', outfile });
  for (let round = 0; round < 5; round++) {
    expect(await once(spawn(process.execPath, [outfile, socket]), 'exit')).toEqual([null, 'SIGKILL']);
  }
  const tmux = await connect(socket);
  onTestFinished(() => tmux.close());
  expect(await controlClients(socket)).toHaveLength(1);
  expect(ask('list-clients').split('\n')).toHaveLength(1);
});
