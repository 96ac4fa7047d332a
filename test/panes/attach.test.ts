import { expect, test } from 'vitest';
import { attachCommand } from '../../src/panes/attach.ts';
import { closePane } from '../../src/panes/close.ts';
import { pressKeys } from '../../src/panes/input.ts';
import { connected } from './fixture.ts';

/** The person's terminal is a pane of another tmux, resized as a real one would be. */
async function personAt(socket, marker) {
  const desk = await connected();
  const { argv, env } = attachCommand(socket, marker, { PATH: process.env.PATH, TMUX: `${desk.socket},1,0` });
  const terminal = await desk.launch(argv, { env });
  return {
    ...terminal,
    press: (...keys) => pressKeys(desk.tmux, terminal.marker, ...keys),
    resize: (x, y) => desk.ask('resize-window', '-t', terminal.root.id, '-x', x, '-y', y),
  };
}

test('two people see their own panes, which take every key but Ctrl-q and get their size back', async () => {
  const { launch, socket, ask, tmux } = await connected();
  const first = await launch('echo first pane; cat -v', { key: 'api' });
  const second = await launch('echo second pane; cat -v');
  const seen = first.watch();
  const size = () => ask('display-message', '-p', '-t', first.root.id, '#{pane_width}x#{pane_height}');
  const other = await personAt(socket, second.marker);

  for (const _visit of [1, 2]) {
    await expect.poll(() => seen.screen?.attached).toBe(false);
    const person = await personAt(socket, first.marker);
    await person.shows('first pane');
    await expect.poll(() => seen.screen.attached).toBe(true);
    await person.shows('api · Ctrl-q returns');
    person.resize('90', '25');
    await expect.poll(size).toBe('90x24');
    await (await launch('stty size; sleep 600')).shows('40 120');
    await person.press('C-b', 'd', 'Enter');
    await first.shows('^Bd');
    await person.press('C-q');
    expect(await person.exit()).toMatchObject({ status: 0 });
    await expect.poll(size).toBe('120x40');
  }

  await other.shows('second pane');
  await closePane(tmux, second);
  expect((await other.exit()).lastLines.join()).not.toContain('first');
});

test('the wheel scrolls back, and Ctrl-q still returns', async () => {
  const { launch, socket, ask } = await connected();
  const pane = await launch('seq 200; sleep 600');
  const person = await personAt(socket, pane.marker);
  await person.shows('200');
  await person.press('\x1b[<64;5;5M');
  await expect.poll(() => ask('display-message', '-p', '-t', pane.root.id, '#{pane_in_mode}')).toBe('1');
  await person.press('C-q');
  expect(await person.exit()).toMatchObject({ status: 0 });
});

test('attaching to a pane that is gone shows no other', async () => {
  const { launch, socket } = await connected();
  await launch('sleep 600', { marker: `${socket}-v2` });
  const person = await personAt(socket, socket);
  expect(await person.exit()).toMatchObject({ status: 1 });
});
