import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pressKeys } from '../../src/panes/input.ts';
import { listPanes } from '../../src/panes/launch.ts';
import { tmuxFolderOf } from '../../src/panes/marks.ts';
import { MARKER } from '../../src/panes/processes.ts';
import { connected } from './fixture.ts';

const NASTY = `a 'b' "c" $HOME ~ #{pane_id} #(true) \\ \\033 %if {é한🙂}\n\t# line\r\n;`;
const DUMP = `fs.writeFileSync('seen', JSON.stringify({ env: process.env, args: process.argv.slice(1),
  cwd: process.cwd(), size: process.stdout.getWindowSize() }))`;

test('a pane gets exactly its folder, arguments and environment', async () => {
  const { dir, launch } = await connected();
  const cwd = join(dir, `it's #{a} "é" $b;`);
  mkdirSync(cwd);
  const args = [NASTY, '', ';', '~', '-x', '%if', 'A=b', NASTY.repeat(1600)];
  const env = {
    NASTY,
    BIG: NASTY.repeat(1600),
    EMPTY: '',
    SHELL: '/no/fish',
    PATH: '/x',
    IFS: 'e',
    "o'd.d @:\\": NASTY,
  };
  const pane = await launch([process.execPath, '-e', DUMP, '--', ...args], {
    cwd,
    env: { ...env, TMUX: 'outer', TMUX_PANE: '%0', TERM: 'xterm-kitty', PWD: '/elsewhere' },
  });
  expect(await pane.exit()).toEqual({ status: 0, signal: null, lastLines: [] });

  const seen = JSON.parse(readFileSync(join(cwd, 'seen'), 'utf8'));
  // macOS adds these to every process, or to every child of its sh.
  if (process.platform === 'darwin')
    for (const name of ['_', 'SHLVL', '__CF_USER_TEXT_ENCODING']) delete seen.env[name];
  const TERM = expect.stringMatching(/^(tmux|screen)/);
  expect(seen).toEqual({
    env: { ...env, TERM, PWD: cwd, TMUX_TMPDIR: tmuxFolderOf(pane.marker), [MARKER]: pane.marker },
    args,
    cwd,
    size: [120, 40],
  });
});

test('no environment value shows on a command line', async () => {
  const { launch } = await connected();
  const value = `value-${Math.random()}`;
  const pane = await launch('echo up; sleep 600', {
    env: { PATH: `${process.env.PATH}:${value}`, A: value, 'a.b': value },
  });
  await pane.shows('up');
  expect(execFileSync('ps', ['-Aww', '-o', 'command'], { encoding: 'utf8' })).not.toContain(value);
});

test('what cannot start says why', async () => {
  const { dir, launch, tmux } = await connected();
  await expect(launch('true', { cwd: join(dir, 'missing') })).rejects.toThrow('there is no folder');
  await expect(launch(['echo', 'x'.repeat(200_000)])).rejects.toThrow('an argument is over 127 KB');
  await expect(launch(['echo', 'a\0b'])).rejects.toThrow('NUL');
  expect(await listPanes(tmux)).toEqual([]);
  const exit = await (await launch(['no such agent'])).exit();
  expect(exit).toMatchObject({ status: 127, lastLines: [expect.stringMatching(/no such agent.*not found/)] });
});

test('the last output of panes that exit at once is kept', async () => {
  const { launch } = await connected();
  const exits = Array.from({ length: 30 }, async (_, n) =>
    (await launch(`echo last ${n}; exit ${n}`)).exit(),
  );
  for (const [n, exit] of (await Promise.all(exits)).entries()) {
    expect(exit).toEqual({ status: n, signal: null, lastLines: [`last ${n}`] });
  }
});

test('panes are listed by marker, and a marker starts only once', async () => {
  const { launch, tmux, ask } = await connected();
  const { marker, root } = await launch('sleep 600', { key: 'api builder 1' });
  ask('new-session', '-d', 'sleep 600');
  await expect(launch('sleep 600', { marker })).rejects.toThrow('duplicate session');
  expect(await listPanes(tmux)).toEqual([{ ...root, marker, key: 'api builder 1', dead: false }]);
});

test('Ctrl-c is for the program to handle', async () => {
  const { launch, tmux } = await connected();
  const pane = await launch('trap "echo caught; exit 7" INT; echo up; while :; do sleep 0.1; done');
  await pane.shows('up');
  await pressKeys(tmux, pane.marker, 'C-c');
  expect(await pane.exit()).toMatchObject({ status: 7 });
});
