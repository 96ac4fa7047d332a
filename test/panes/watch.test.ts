import { expect, onTestFinished, test, vi } from 'vitest';
import { capturePane } from '../../src/panes/capture.ts';
import { pressKeys } from '../../src/panes/input.ts';
import { previewPanes } from '../../src/panes/preview.ts';
import { connected } from './fixture.ts';

test('a silent pane has not printed, and then its text, title and cursor are reported', async () => {
  const { launch, tmux } = await connected();
  const pane = await launch(
    `stty -echo; read go; printf '\\033]2;a|é\\007%%end 1 1 1\\n\\\\n $x 한'; sleep 600`,
  );
  const seen = pane.watch();
  await expect.poll(() => seen.screen).toMatchObject({ text: '', title: '', hasPrinted: false });
  const before = Date.now();
  await pressKeys(tmux, pane.marker, 'Enter');
  await expect.poll(() => seen.screen.text).toContain('%end 1 1 1\n\\n $x 한');
  await expect.poll(() => seen.screen).toMatchObject({ title: 'a|é', cursor: { x: 8 }, hasPrinted: true });
  expect(seen.screen.lastOutputAt).toBeGreaterThan(before - 1000);
});

test.each([
  ['stops', 'sleep 600'],
  ['goes on', `while :; do printf '\\rtwo'; sleep 0.1; done`],
])('a repaint in place is seen when the output %s', async (_name, then) => {
  const { launch, tmux } = await connected();
  const pane = await launch(`stty -echo; printf one; read go; printf '\\rtwo'; ${then}`);
  const seen = pane.watch();
  await expect.poll(() => seen.screen?.text).toBe('one');
  await pressKeys(tmux, pane.marker, 'Enter');
  await expect.poll(() => seen.screen.text).toBe('two');
});

test('a pane watched without text is not captured once it has printed', async () => {
  const { launch, tmux } = await connected();
  const seen = (await launch('while :; do echo more; sleep 0.1; done')).watch(false);
  await expect.poll(() => seen.screen?.hasPrinted).toBe(true);
  const run = vi.spyOn(tmux, 'run');
  const { lastOutputAt } = seen.screen;
  await expect.poll(() => seen.screen.lastOutputAt).toBeGreaterThan(lastOutputAt + 1000);
  expect(new Set(run.mock.calls.map(([[name]]) => name))).toEqual(new Set(['list-panes']));
});

test('a death by signal is named, and a pane killed through tmux has vanished', async () => {
  const { launch, ask } = await connected();
  expect(await (await launch('kill -TERM $$')).exit()).toMatchObject({ status: 143, signal: 'SIGTERM' });

  const shot = await launch('sleep 600');
  process.kill(shot.root.pid, 'SIGKILL');
  const signal = ask('-V').includes('3.2') ? null : 'SIGKILL';
  expect(await shot.exit()).toEqual({ status: null, signal, lastLines: [] });

  const pane = await launch('sleep 600');
  const seen = pane.watch();
  ask('kill-pane', '-t', pane.root.id);
  await expect.poll(() => seen.vanished).toBe(true);
});

test('a pane that prints without end does not keep the others from being watched', async () => {
  const { launch } = await connected();
  const flood = (await launch(['yes'])).watch();
  await expect.poll(() => flood.screen?.text).toContain('y\ny');
  expect(await (await launch('echo fine')).exit()).toMatchObject({ lastLines: ['fine'] });
});

test('a preview has colours and no other escape, and repeats no frame', async () => {
  const { launch, tmux, watcher } = await connected();
  const link = '\\033]8;;file:///a\\033\\\\link\\033]8;;\\033\\\\';
  const pane = await launch(
    `stty -echo; printf '\\033[31mred ${link} \\033(0q\\033(B.'; read go; echo more; sleep 600`,
  );
  await pane.shows('.');
  const seen = pane.watch();
  const frames = [];
  const onFrame = (_marker, text) => frames.push(text);
  onTestFinished(previewPanes(tmux, watcher, { markers: [pane.marker, 'gone'], everyMs: 50, onFrame }));
  await expect.poll(() => seen.screen && watcher.mayHavePrinted(pane.marker, Date.now())).toBe(false);
  expect(frames).toEqual([expect.stringContaining('\x1b[31mred link q.')]);
  await pressKeys(tmux, pane.marker, 'Enter');
  await expect.poll(() => frames.at(-1)).toContain('more');
  expect(await capturePane(tmux, pane.marker)).toBe('red link q.more');
});
