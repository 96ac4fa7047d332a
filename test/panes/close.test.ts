import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { closePane } from '../../src/panes/close.ts';
import { pasteText } from '../../src/panes/input.ts';
import { listPanes } from '../../src/panes/launch.ts';
import { killServer } from '../../src/panes/server.ts';
import { alive, connected } from './fixture.ts';

const STRAYS = `
stay='trap "" HUP TERM; echo $$ >>pids; exec sleep 600'
detach='c = child_process.spawn("/bin/sh", ["-c", process.argv[1]], { detached: true, stdio: "ignore", env: process.argv[2] ? {} : process.env }); process.argv[2] || c.unref()'
: >pids
nohup sh -c "$stay" >/dev/null 2>&1 &
( (sh -c "$stay" &) & )
(env -i /bin/sh -c "$stay" &)
"$NODE" -e "$detach" "$stay"
"$NODE" -e "$detach" "$stay" bare &
until [ $(wc -l <pids) -eq 5 ]; do sleep 0.05; done
echo up; sleep 600`;

const pidsIn = (dir) => readFileSync(join(dir, 'pids'), 'utf8').trim().split('\n').map(Number);

test('nohup, double forks, new sessions and cleared environments all end, and a neighbour lives', async () => {
  const { dir, launch, tmux } = await connected();
  const neighbour = await launch('sleep 600', { marker: `${dir}-2` });
  const pane = await launch(STRAYS, { marker: dir });
  await pane.shows('up');
  expect(await closePane(tmux, { marker: pane.marker })).toEqual({ survivors: [] });
  for (const pid of [...pidsIn(dir), pane.root.pid]) expect(await alive(pid)).toBe(false);

  await closePane(tmux, pane);
  expect(await listPanes(tmux)).toMatchObject([{ marker: neighbour.marker, dead: false }]);
});

test('an agent that ignores the hang-up and keeps forking ends', async () => {
  const { dir, launch, tmux } = await connected();
  const pane = await launch('trap "" HUP; while :; do sleep 600 & echo $! >>pids; echo up; sleep 0.02; done');
  await pane.shows('up');
  expect(await closePane(tmux, pane)).toEqual({ survivors: [] });
  for (const pid of pidsIn(dir)) expect(await alive(pid)).toBe(false);
});

test('an agent gets its time to leave, though the launcher that started it ends at the hang-up', async () => {
  const { launch, tmux } = await connected();
  const pane = await launch(`sh -c 'trap "" HUP; echo up; exec sleep 600'; :`);
  await pane.shows('up');
  const began = performance.now();
  expect(await closePane(tmux, pane)).toEqual({ survivors: [] });
  expect(performance.now() - began).toBeGreaterThanOrEqual(200);
});

test('the transcript is plain, private and bounded, and a repeat keeps it', async () => {
  const { dir, launch, tmux } = await connected();
  const pane = await launch(`seq 9000; printf '\\033[31mred é \\\\033\\033[m\\n%0300d\\n' 0`);
  await pane.exit();
  const transcript = join(dir, 'deep', 'transcript');
  await Promise.all([closePane(tmux, { ...pane, transcript }), closePane(tmux, { ...pane, transcript })]);
  await closePane(tmux, { ...pane, transcript });
  const lines = readFileSync(transcript, 'utf8').split('\n');
  expect(lines.slice(-4)).toEqual(['9000', 'red é \\033', '0'.repeat(300), '']);
  expect(lines.length).toBeGreaterThan(1500);
  expect(lines.length).toBeLessThan(2100);
  expect(statSync(transcript).mode & 0o777).toBe(0o600);
  expect(await listPanes(tmux)).toEqual([]);
});

test('a transcript that cannot be written does not keep the pane alive', async () => {
  const { dir, launch, tmux } = await connected();
  const pane = await launch('echo up; sleep 600');
  await pane.shows('up');
  writeFileSync(join(dir, 'file'), '');
  const closure = await closePane(tmux, { ...pane, transcript: join(dir, 'file', 'transcript') });
  expect(closure).toEqual({ survivors: [], transcriptError: expect.stringContaining('file') });
  expect(await alive(pane.root.pid)).toBe(false);
});

test('while tmux fails the processes still end, and a later closure saves the transcript', async () => {
  const { dir, launch, tmux } = await connected();
  const pane = await launch('echo up; sleep 600');
  await pane.shows('up');
  const transcript = join(dir, 'transcript');
  const run = vi.spyOn(tmux, 'run').mockRejectedValue(new Error('no answer'));
  await expect(closePane(tmux, { ...pane, transcript })).rejects.toThrow('no answer');
  expect(await alive(pane.root.pid)).toBe(false);

  run.mockReset().mockRejectedValueOnce(new Error('no answer')).mockRejectedValueOnce(new Error('no answer'));
  expect(await closePane(tmux, { ...pane, transcript })).toEqual({ survivors: [] });
  expect(readFileSync(transcript, 'utf8')).toContain('up');
});

test('a pane that never started, or whose server is gone, closes', async () => {
  const { launch, tmux, socket, dir } = await connected();
  expect(await closePane(tmux, { marker: dir })).toEqual({ survivors: [] });
  const pane = await launch('trap "" HUP; echo $$ >pids; echo up; sleep 600');
  await pane.shows('up');
  await killServer(socket);
  expect(await closePane(tmux, pane)).toEqual({ survivors: [] });
  expect(await alive(pidsIn(dir)[0])).toBe(false);
});

test('on a new server, a stranger with the old pane id is neither typed into nor closed', async () => {
  const { launch, tmux, socket, start, ask } = await connected();
  const pane = await launch('sleep 600');
  await killServer(socket);
  await start();
  expect(ask('new-session', '-dP', '-F', '#{pane_id}', 'cat')).toBe(pane.root.id);

  const seen = pane.watch();
  await expect.poll(() => seen.vanished).toBe(true);
  expect(await pasteText(tmux, pane.marker, 'hello')).toBe(false);
  expect(await closePane(tmux, pane)).toEqual({ survivors: [] });
  expect(ask('capture-pane', '-p', '-t', pane.root.id)).toBe('');
});
