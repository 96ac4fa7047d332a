import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { killServer } from '../../src/panes/server.ts';
import { BINARY, isAlive, makeFleet } from '../support/fleet.ts';
import { scratch } from '../support/repo.ts';
import { openTerminal } from '../support/terminal.ts';

const ECHO = 'echo listening; while read line; do echo "heard $line at $(stty size)"; done';

async function withWorker(script = ECHO) {
  const fleet = makeFleet();
  await fleet.init();
  await fleet.add('one', script);
  await fleet.ok('dispatch', 'one');
  return fleet;
}

/** The dashboard between two lines of a shell, which records the terminal's settings on either side. */
function openInShell(fleet, { binary = BINARY, env = {} } = {}) {
  const dashboard = `sh -c 'echo $$ > "$STAGE/pid"; exec "$@"' sh "$@"`;
  const lines = `echo shell before; stty -g > "$STAGE/before"; ${dashboard}; status=$?; stty -g > "$STAGE/after"; echo "shell after $status"; read end`;
  const argv = ['sh', '-c', lines, 'sh', process.execPath, binary];
  return openTerminal({ argv, cwd: fleet.repo.dir, env: { ...fleet.env, ...env } });
}

async function expectIntact(fleet, screen, status) {
  await screen.shows(`shell after ${status}`);
  expect(screen.emulator.buffer.active.type).toBe('normal');
  expect(screen.lines()[0]).toBe('shell before');
  expect(screen.emulator.modes).toMatchObject({
    bracketedPasteMode: false,
    mouseTrackingMode: 'none',
    wraparoundMode: true,
  });
  expect(screen.output().lastIndexOf('\x1b[?25h')).toBeGreaterThan(screen.output().lastIndexOf('\x1b[?25l'));
  expect(fleet.staged('after')).toBe(fleet.staged('before'));
}

const signal = (name) => (fleet) => process.kill(Number(fleet.staged('pid')), name);

test.for([
  ['q', (_, screen) => screen.press('q'), 0],
  ['Ctrl-c', (_, screen) => screen.press('Ctrl-c'), 0],
  [
    'Ctrl-c in a form',
    (_, screen) =>
      screen
        .press('n', 'a')
        .shows('New unit')
        .then(() => screen.press('Ctrl-c')),
    0,
  ],
  ['SIGTERM', signal('SIGTERM'), 143],
  ['SIGHUP', signal('SIGHUP'), 129],
  ['a crash', signal('SIGUSR2'), 1],
])('the terminal is given back after %s, and the fleet runs on', async ([, end, status]) => {
  const fleet = await withWorker();
  const fault = join(fleet.stage, 'fault.cjs');
  writeFileSync(fault, "process.on('SIGUSR2', () => { throw new Error('a planted fault'); });");
  const screen = openInShell(fleet, { env: { NODE_OPTIONS: `--require ${fault}` } });
  await screen.shows('listening');

  await end(fleet, screen);
  await expectIntact(fleet, screen, status);
  expect((await fleet.unit('one')).state).toBe('building');
});

test('a terminal of a size that was seen before gets the same screen without loading Ink', async () => {
  const fleet = makeFleet();
  const copy = join(scratch(), 'dist');
  cpSync(dirname(BINARY), copy, { recursive: true, filter: (path) => !/\/\.[^/]+\.(cache|tmp)$/.test(path) });
  // Loading a bundle leaves its code cache.
  const trace = join(copy, `.layout.cjs.${process.version}.cache`);
  async function look() {
    rmSync(trace, { force: true });
    const screen = openInShell(fleet, { binary: join(copy, 'panefleet.cjs') });
    await screen.shows('q quit');
    const text = screen.text();
    await screen.press('q').shows('shell after 0');
    return { text, loadedInk: existsSync(trace) };
  }

  const first = await look();
  expect(first.loadedInk).toBe(true);
  expect(await look()).toEqual({ text: first.text, loadedInk: false });
});

test.for(['with node-pty', 'without node-pty'])('Enter attaches and Ctrl-q returns, %s', async (how) => {
  const fleet = await withWorker();
  const copy = join(scratch(), 'dist');
  cpSync(dirname(BINARY), copy, { recursive: true });
  const screen = openInShell(fleet, {
    binary: how === 'with node-pty' ? BINARY : join(copy, 'panefleet.cjs'),
  });
  await screen.shows('listening');

  await screen.press('Enter').shows('Ctrl-q returns');
  await screen.type('q is just a letter here\r').shows('heard q is just a letter here at 23 80');
  await screen.resize(100, 30).shows('Ctrl-q returns');
  await expect.poll(() => screen.type('size\r').text()).toContain('heard size at 29 100');
  await screen.press('Ctrl-q').shows('builders 1/3', 'autopilot');
  await expect.poll(() => screen.lines()[29]).toContain('q quit');
  screen.press('q');
  await expectIntact(fleet, screen, 0);
  expect(screen.lines()[1]).toBe('shell after 0');
});

test('the dashboard comes back when the attached pane closes, and SIGTERM while attached leaves no trace', async () => {
  const fleet = await withWorker();
  const screen = openInShell(fleet);
  await screen.shows('listening');
  await screen.press('Enter').shows('Ctrl-q returns');
  await fleet.ok('respawn', 'one');
  await screen.shows('builder 2');
  await screen.shows('listening');

  await screen.press('Enter').shows('Ctrl-q returns');
  signal('SIGTERM')(fleet);
  await expectIntact(fleet, screen, 143);
});

test('Ctrl-z gives the shell back until fg', async () => {
  const fleet = await withWorker();
  const screen = openTerminal({
    argv: ['sh', '-i'],
    cwd: fleet.repo.dir,
    env: { ...fleet.env, NODE: process.execPath, BINARY },
  });
  await screen.type('"$NODE" "$BINARY"\r').shows('listening');
  await screen.press('Ctrl-z').shows(/Stopped|Suspended/i);
  await screen.type('fg\r').shows('listening');
  await screen.press('?').shows('Help');
});

test('ten killed dashboards leave no process and no tmux client behind', async () => {
  const fleet = await withWorker();
  const { tmuxSocket } = fleet.paths;
  const clients = async () =>
    (await execa('tmux', ['-S', tmuxSocket, 'list-clients', '-F', '#{client_pid}'])).stdout;
  const helpers = async () =>
    (await execa('ps', ['-A', '-ww', '-o', 'args='])).stdout
      .split('\n')
      .filter((line) => line.includes(tmuxSocket) || line.includes(fleet.repo.dir)).length;
  await expect.poll(async () => (await fleet.pane('one')).activity).not.toBe('starting');
  const before = { clients: await clients(), helpers: await helpers() };

  for (let round = 0; round < 10; round++) {
    const screen = fleet.openDashboard();
    await screen.shows('listening');
    if (round % 2) await screen.press('Enter').shows('Ctrl-q returns');
    await screen.kill('SIGKILL');
  }
  await expect.poll(async () => ({ clients: await clients(), helpers: await helpers() })).toEqual(before);
  expect(await isAlive((await fleet.pane('one')).pid)).toBe(true);
});

test('it draws under CI=true, fits every size it is given, and says when that is too small', async () => {
  const fleet = await withWorker();
  const screen = fleet.openDashboard({ env: { CI: 'true' } });
  await screen.shows('listening');

  for (const [columns, rows] of [
    [45, 24],
    [200, 50],
    [80, 24],
  ]) {
    screen.resize(columns, rows);
    await expect.poll(() => screen.lines().at(-2)).toMatch(new RegExp(`^╰.{${columns - 2}}╯$`));
    await screen.shows('builders 1/3', 'autopilot');
    await screen.shows('▸ one', 'building');
  }
  await screen.resize(30, 8).shows('Too small');
  await screen.resize(2, 1).press('?', '?', '2', '3', 'j', '4', 'G', '1').resize(80, 24).shows('listening');
});

test.for([
  [80, 24],
  [60, 20],
])('all of the help and of a long question can be read at %i by %i', async ([columns, rows]) => {
  const words = Array.from({ length: 90 }, (_, n) => `word${n}`);
  const fleet = await withWorker(`"$PANEFLEET" ask '${words.slice(0, 80).join(' ')}'; stay`);
  const screen = fleet.openDashboard({ columns, rows });
  await screen.shows('Needs you: 1');

  await screen.press('?').shows('Everyday');
  if (rows >= 24) await screen.shows('Show every key of this view');
  await screen.press('Space').shows('Help: all keys');
  await screen.shows('more lines');
  await screen.press('j', 'j', 'k').hides('Everyday');
  await screen.press('PgDn', 'PgDn', 'PgDn', 'PgDn', 'PgDn').shows('Suspend, until fg');
  await screen.press('?', 'a').shows('word0 ');
  await screen.press('PgDn', 'PgDn', 'PgDn').shows('word79');
  await screen.shows('▸ Answer');
});

test('Hangul keeps the columns aligned, and nothing of the other pane remains', async () => {
  const fleet = makeFleet();
  await fleet.init();
  fleet.script({
    'one.builder': `echo '${'가나다라 '.repeat(12)}'; stay`,
    'two.builder': "echo 'x마바사'; stay",
  });
  await fleet.ok('add', 'one', '--prompt', '한글 제목이 아주 길어서 줄에 다 들어가지 않는 작업입니다');
  await fleet.ok('add', 'two', '--prompt', 'a짧은 제목');
  await fleet.ok('dispatch', 'one', 'two');
  const screen = fleet.openDashboard({ columns: 121, rows: 30 });
  const column = (x) =>
    Array.from({ length: 18 }, (_, y) =>
      screen.emulator.buffer.active
        .getLine(y + 3)
        .getCell(x)
        .getChars(),
    );

  for (let round = 0; round < 3; round++) {
    for (const [key, shown, gone] of [
      ['k', '가나다라', '마바사'],
      ['j', '마바사', /[나라]/],
    ]) {
      await screen.press(key).shows(shown);
      await screen.hides(gone);
      for (const x of [60, 120]) expect(new Set(column(x))).toEqual(new Set(['│']));
    }
  }
});

test('escape sequences in a pane, a prompt, a diff or the ledger never reach the terminal', async () => {
  const sequences =
    '\x1b]0;hijacked\x07\x1b]52;c;aGk=\x07\x1b[6n\x1bPq\x1b\\\x9b2J\x1b]8;;http://example.com\x07link';
  const fleet = makeFleet();
  await fleet.init();
  writeFileSync(join(fleet.stage, 'text'), `begin ${sequences} end\n`);
  fleet.script({
    builder: 'cat "$STAGE/text"; echo printed; gate go; cp "$STAGE/text" .; git add text; build',
  });
  await fleet.ok('add', 'one', '--file', join(fleet.stage, 'text'));
  writeFileSync(fleet.ledgerFile(), readFileSync(join(fleet.stage, 'text')), { flag: 'a' });
  const screen = fleet.openDashboard();

  await screen.press('e').shows('Prompt', 'begin');
  await screen.press('Ctrl-j').paste(`pasted ${sequences}`).shows('pasted');
  await screen.press('Esc').hides('Prompt');
  await screen.press('d').shows('printed');
  fleet.open('go');
  await screen.shows('one', '◇ built');
  await screen.press('v').shows('+begin');
  await screen.press('4').shows(/^│ begin/);
  for (const sequence of ['\x1b]0;', '\x1b]52', '\x1b[6n', '\x1bP', '\x9b', '\x1b]8']) {
    expect(screen.output()).not.toContain(sequence);
  }
});

test('under NO_COLOR nothing is coloured, and a light terminal gets a light cursor row', async () => {
  const fleet = await withWorker(`printf '\\033[31;44mred words\\033[0m\\n'; stay`);
  const plain = fleet.openDashboard({ env: { NO_COLOR: '1' } });
  await plain.shows('red words');
  await plain.shows('▸ one', '● building');
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colours begin with an escape
  expect(plain.output()).not.toMatch(/\x1b\[[\d;]*\d\d[\d;]*m/);

  const light = fleet.openDashboard();
  await light.shows('red words');
  expect(light.output()).toContain('\x1b]11;?');
  light.type('\x1b]11;rgb:ffff/ffff/ffff\x1b\\');
  await expect.poll(() => light.cellAt('▸ one').getBgColor()).toBe(254);
});

test('an idle dashboard writes nothing but its clocks', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await fleet.add('one');
  const screen = fleet.openDashboard();
  await screen.shows('┄ task');
  const from = screen.output().length;
  const written = () => stripVTControlCharacters(screen.output().slice(from));

  await expect.poll(written).toMatch(/(\d[sm].*){2}/);
  expect(written()).toMatch(/^( *\d+[sm])+$/);
});

test('inside tmux, a Hangul line keeps its last character when it takes the place of another', async () => {
  const lines = (shift) =>
    Array.from(
      { length: 8 },
      (_, n) =>
        `${'x'.repeat((n + shift) % 2)}${'가나다 '.repeat(shift ? n : 7 - n)}라마${'바'.repeat(n % 3)}끝.`,
    );
  const fleet = makeFleet();
  await fleet.init();
  for (const [shift, id] of ['one', 'two'].entries())
    await fleet.add(id, `printf '%s\\n' '${lines(shift).join("' '")}'; stay`);
  await fleet.ok('dispatch', 'one', 'two');
  const socket = join(scratch(), 'tmux');
  const tmux = ['tmux', '-u', '-f', '/dev/null', '-S', socket];
  onTestFinished(() => killServer(socket));
  const screen = openTerminal({
    argv: [...tmux, 'new-session', process.execPath, BINARY],
    cwd: fleet.repo.dir,
    env: fleet.env,
    columns: 140,
    rows: 30,
  });
  const hangul = (text) => text.match(/x?[가-힣][가-힣 .]*[가-힣.]/g);
  const held = async () => hangul((await execa('tmux', [...tmux.slice(1), 'capture-pane', '-p'])).stdout);

  for (const [shift, key] of [
    [0, 'k'],
    [1, 'j'],
    [0, 'k'],
    [1, 'j'],
  ]) {
    screen.press(key);
    await expect.poll(held).toEqual(lines(shift));
    await expect.poll(() => hangul(screen.text())).toEqual(lines(shift));
  }
});
