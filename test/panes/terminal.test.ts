import { expect, test } from 'vitest';
import { attachCommand } from '../../src/panes/attach.ts';
import { capturePane } from '../../src/panes/capture.ts';
import { openTerminal } from '../support/terminal.ts';
import { connected } from './fixture.ts';

/** Prints each line of `output` for a key `1`, `2` and so on, and shows every other key as `cat -v` would. */
const program = (start, ...outputs) => [
  process.execPath,
  '-e',
  `const outputs = ${JSON.stringify(outputs)};
  process.stdin.setRawMode(true).on('data', (keys) =>
    process.stdout.write(outputs[/^\\d$/.test(keys) && keys - 1] ?? String(keys).replaceAll('\\x1b', '^[').replaceAll('\\r', '^M')));
  process.stdout.write(${JSON.stringify(start)} + 'ready ');`,
];

/** conda-forge's builds of these cannot fill in a terminal's sequences for the clipboard and for links. */
const canCopy = (version) => !/3\.[24]/.test(version);

async function attached(argv, env = {}) {
  const server = await connected();
  const pane = await server.launch(argv, { key: 'api' });
  const given = { PATH: process.env.PATH, TERM: 'xterm-256color', ...env };
  const { argv: attach, env: attachEnv } = attachCommand(server.socket, pane.marker, given);
  const screen = openTerminal({ argv: attach, env: attachEnv });
  await screen.shows('ready');
  const prints = (bytes) => expect.poll(screen.output).toContain(bytes);
  const isScrolled = () => server.ask('display-message', '-p', '-t', pane.root.id, '#{pane_in_mode}') === '1';
  return { ...server, pane, screen, prints, isScrolled, version: server.ask('-V') };
}

test('keys, pastes, focus and the mouse reach the program, and Ctrl-z leaves it running', async () => {
  const { screen, prints, pane } = await attached(program('\x1b[?2004h\x1b[?1004h\x1b[?1002h\x1b[?1006h'));
  await prints('\x1b[>4;');
  await prints('\x1b[?1004h');
  await screen
    .type('a\x1b[27;2;13~b\x1b[13;2uc\x1b[13;5ud\x1b\re\x1b[Z')
    .shows('a^[[13;2ub^[[13;2uc^[[13;5ud^[^Me^[[Z');
  await screen.type('f').press('Esc').shows('f^[');
  await screen.paste('x\ry').shows('^[[200~x^My^[[201~');
  screen.resize(200, 24);
  await screen.type('\x1b[O').shows('^[[O');
  await screen.wheel('up').shows('^[[<64;10;10M');
  await screen.type('\x1b[<0;3;4M\x1b[<0;3;4m').shows('^[[<0;3;4M^[[<0;3;4m');
  screen.press('Ctrl-z');
  expect(await screen.exited).toMatchObject({ exitCode: 0 });
  await pane.shows('ready');
});

test('colours, titles, links, the bell and the clipboard reach the terminal, and no pane can read what was copied', async () => {
  const { screen, prints, version, tmux, pane } = await attached(
    program(
      '\x1b[38;2;1;2;3mexact\x1b[m \x1b]8;;http://localhost/a\x1b\\link\x1b]8;;\x1b\\ ',
      '\x1b]2;Its title\x07\x1b]52;c;Y29waWVk\x07',
      '\x1b]52;c;?\x07\x1b[5n',
      '\x07',
    ),
    { COLORTERM: 'truecolor', TERM: 'a-terminal-of-tomorrow' },
  );
  expect(screen.cellAt('exact').getFgColor()).toBe(0x010203);
  if (!/3\.[234]/.test(version)) await prints(';http://localhost/a');
  await prints(';api\x07');
  screen.type('1');
  await prints(';Its title\x07');
  if (canCopy(version)) await prints(';Y29waWVk\x07');

  await capturePane(tmux, pane.marker);
  await screen.type('2').shows('^[[0n');
  expect(screen.text()).not.toMatch(/52;c?;\w/);
  const bell = new Promise((resolve) => screen.emulator.onBell(resolve));
  screen.type('3');
  await bell;
});

test('the wheel scrolls back, a drag copies, and typing returns to the end', async () => {
  const lines = Array.from({ length: 100 }, (_, n) => `line ${n}\r\n`).join('');
  const { screen, prints, isScrolled, version } = await attached(program(lines));
  if (canCopy(version)) {
    const row = screen.lines().findIndex((line) => line.startsWith('line 99')) + 1;
    screen.type(`\x1b[<0;1;${row}M\x1b[<32;4;${row}M\x1b[<32;8;${row}M`);
    await screen.shows('[0/');
    screen.type(`\x1b[<0;8;${row}m`);
    await prints(`;${btoa('line 99')}\x07`);
    await expect.poll(isScrolled).toBe(false);
  }

  await screen.wheel('up').wheel('up').wheel('up').hides('ready');
  // tmux 3.2 has no hook for a change of focus, and cannot pass on the key that ends the scrolling.
  if (!version.includes('3.2')) {
    await screen.type('\x1b[O').wheel('up').shows('line 63');
    await screen.type('\x1b[I').wheel('up').shows('line 58');
    await screen.type('\x1b[<0;3;4M\x1b[<0;3;4m').wheel('up').shows('line 53');
    await screen.type('qé').shows('ready qé');
  } else await screen.type('q').shows('ready');
  expect(isScrolled()).toBe(false);
});

test('from inside the person’s own tmux, true colour and Shift+Enter get through both', async () => {
  const [fleet, desk] = [await connected(), await connected()];
  const pane = await fleet.launch(program('\x1b[38;2;1;2;3mexact\x1b[m '));
  const inner = attachCommand(fleet.socket, pane.marker, {
    PATH: process.env.PATH,
    TMUX: `${desk.socket},1,0`,
  });
  const own = await desk.launch(inner.argv, { env: inner.env });
  // As a person sets theirs up for the bare CLI.
  desk.ask('unbind-key', '-a', '-T', 'root');
  const given = { PATH: process.env.PATH, TERM: 'xterm-256color', COLORTERM: 'truecolor' };
  const screen = openTerminal(attachCommand(desk.socket, own.marker, given));
  await screen.shows('ready');
  expect(screen.cellAt('exact').getFgColor()).toBe(0x010203);
  await screen.type('a\x1b[27;2;13~b').shows('a^[[13;2ub');
  screen.press('Ctrl-q');
  expect(await own.exit()).toMatchObject({ status: 0 });
});
