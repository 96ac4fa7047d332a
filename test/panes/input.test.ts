import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pasteText, pressKeys } from '../../src/panes/input.ts';
import { connected } from './fixture.ts';

test('a long paste arrives whole in one bracket that it cannot end, even in a pane left scrolled back', async () => {
  const { launch, tmux, dir, ask } = await connected();
  const pane = await launch(`stty raw -echo; : >typed; printf '\\033[?2004hup'; cat >typed`);
  await pane.shows('up');
  ask('copy-mode', '-t', pane.root.id);
  const text = `-x "é" $HOME #{pid} \\ ;\n`.repeat(10_000);
  expect(await pasteText(tmux, pane.marker, `${text}\x1b[201~end`)).toBe(true);
  expect(await pasteText(tmux, pane.marker, '')).toBe(true);
  expect(await pressKeys(tmux, pane.marker, 'Enter', 'C-a')).toBe(true);
  const expected = `\x1b[200~${text.replaceAll('\n', '\r')}end\x1b[201~\r\x01`;
  await expect.poll(() => readFileSync(join(dir, 'typed'), 'utf8') === expected).toBe(true);
  expect(ask('list-buffers')).not.toContain('HOME');
});

test('a dead or missing pane takes no input, and the server lives', async () => {
  const { launch, tmux } = await connected();
  const pane = await launch('echo bye');
  await pane.exit();
  for (const marker of [pane.marker, pane.marker.slice(0, -1)]) {
    expect(await pasteText(tmux, marker, 'hello')).toBe(false);
    expect(await pressKeys(tmux, marker, 'Enter')).toBe(false);
  }
  expect(await pane.exit()).toMatchObject({ lastLines: ['bye'] });
});
