import xterm from '@xterm/headless';
import { expect, onTestFinished, TestRunner } from 'vitest';

// With no compiler there is no node-pty. The tests that need a terminal are then skipped, except in CI.
const nodePty = await import('node-pty').catch((error) => {
  if (process.env.CI) throw error;
});

const KEYS = {
  Enter: '\r',
  Tab: '\t',
  'Shift-Tab': '\x1b[Z',
  Space: ' ',
  Esc: '\x1b',
  Backspace: '\x7f',
  Delete: '\x1b[3~',
  '↑': '\x1b[A',
  '↓': '\x1b[B',
  '→': '\x1b[C',
  '←': '\x1b[D',
  Home: '\x1b[H',
  End: '\x1b[F',
  PgUp: '\x1b[5~',
  PgDn: '\x1b[6~',
};

function bytesOf(key) {
  if (key.startsWith('Alt-')) return `\x1b${bytesOf(key.slice(4))}`;
  if (/^Ctrl-.$/.test(key)) return String.fromCharCode(key.charCodeAt(5) - 96);
  if (!KEYS[key] && [...key].length > 1) throw new Error(`${key} is not a key. For text, use type().`);
  return KEYS[key] ?? key;
}

const has = (line, part) => (typeof part === 'string' ? line.includes(part) : part.test(line));

/**
 * Runs a program in a real pseudo-terminal, and reads its screen as a person would.
 * Keys are sent at once and can be chained; `shows` and `hides` wait. It is closed when the test ends.
 */
export function openTerminal({ argv, cwd = process.cwd(), env = process.env, columns = 80, rows = 24 }) {
  if (!nodePty) TestRunner.getCurrentTest().context.skip('node-pty is not installed');
  const emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  const pty = nodePty.spawn(argv[0], argv.slice(1), {
    name: 'xterm-256color',
    cols: columns,
    rows,
    cwd,
    env,
  });
  let output = '';
  let running = true;
  pty.onData((data) => {
    output += data;
    emulator.write(data);
  });
  emulator.onData((reply) => running && pty.write(reply));
  const exited = new Promise((resolve) => {
    pty.onExit(({ exitCode, signal }) => {
      running = false;
      emulator.write('', () => resolve({ exitCode, signal }));
    });
  });
  onTestFinished(async () => {
    if (running) pty.kill('SIGKILL');
    await exited;
  });

  const lines = () => {
    const { active } = emulator.buffer;
    return Array.from({ length: emulator.rows }, (_, y) =>
      active.getLine(active.baseY + y).translateToString(true, 0, emulator.cols),
    );
  };
  const text = () => lines().join('\n');
  const rowWith = (parts) => lines().findIndex((line) => parts.every((part) => has(line, part)));
  const placeOf = (label) => {
    const y = rowWith([label]);
    if (y < 0) throw new Error(`${label} is not on this screen:\n${text()}`);
    return { x: lines()[y].indexOf(label), y };
  };
  // A large frame arrives in pieces, which a terminal shows only together.
  const isWhole = () => !emulator.modes.synchronizedOutputMode;
  const until = (holds, wanted) =>
    expect.poll(() => (isWhole() && holds() ? wanted : `this screen:\n${text()}\n`)).toBe(wanted);
  const send = (bytes) => {
    pty.write(bytes);
    return screen;
  };

  const screen = {
    pid: pty.pid,
    emulator,
    /** Resolves to `{ exitCode, signal }`. */
    exited,
    lines,
    text,
    /** Every byte that the program has written. */
    output: () => output,
    /** Keys by the names in the help, all in one chunk, where a key right after `Esc` makes an Alt chord. */
    press: (...keys) => send(keys.map(bytesOf).join('')),
    type: send,
    paste: (pasted) => send(`\x1b[200~${pasted}\x1b[201~`),
    wheel: (direction) => send(`\x1b[<${direction === 'up' ? 64 : 65};10;10M`),
    /** The cell where the text first shows. */
    cellAt(label) {
      const { x, y } = placeOf(label);
      return emulator.buffer.active.getLine(y).getCell(x);
    },
    click(label) {
      const { x, y } = placeOf(label);
      const at = `${x + 1};${y + 1}`;
      return send(`\x1b[<0;${at}M\x1b[<0;${at}m`);
    },
    resize(newColumns, newRows) {
      emulator.resize(newColumns, newRows);
      pty.resize(newColumns, newRows);
      return screen;
    },
    kill(signal) {
      pty.kill(signal);
      return exited;
    },
    /** Waits for one row that has all of these texts or patterns. */
    shows: (...parts) => until(() => rowWith(parts) >= 0, `a row with ${parts.join(' and ')}`),
    /** Waits until no row has all of them. */
    hides: (...parts) => until(() => rowWith(parts) < 0, `no row with ${parts.join(' and ')}`),
  };
  return screen;
}
