import { StringDecoder } from 'node:string_decoder';
import { oneLine } from '../../core/text.ts';
import type { Size } from '../model/page.ts';
import type { Line } from '../text/line.ts';
import { type Input, readInputs } from './input.ts';
import { repaint } from './painter.ts';
import { startingTheme } from './palette.ts';

export type Terminal = {
  paint(rows: Line[]): void;
  /** Rings the bell and raises the terminal's own notification. */
  notify(text: string): void;
  /** Hands the terminal, as it was found, to another program until that is done. */
  lend<Value>(use: (recalled: AbortSignal) => Value | Promise<Value>): Promise<Value>;
  readonly lent: boolean;
  /** A program that has the terminal is ended first, so that its last bytes do not land on the shell's screen. */
  close(): Promise<void>;
};

// The other screen, no cursor, no wrapping, bracketed paste, and the mouse; and each of them undone.
const TAKE = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1000h\x1b[?1006h';
const GIVE_BACK = '\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l';
const ASK_BACKGROUND = '\x1b]11;?\x07';
/** How long an escape waits for the rest of a sequence before it is the Esc key. */
const ESCAPE_MS = 25;

const { stdin, stdout, env } = process;

export const terminalSize = (): Size => ({ width: stdout.columns || 80, height: stdout.rows || 24 });

/** Takes over the terminal. However the process ends, short of SIGKILL, it is given back. */
export function takeTerminal(on: {
  input(inputs: Input[]): void;
  resize(): void;
  lend(): void;
  hangUp(): void;
}): Terminal {
  let theme = startingTheme(env);
  let shown: Line[] = [];
  let status: 'held' | 'lent' | 'closed' = 'held';
  const recall = new AbortController();
  let loan: Promise<unknown> | undefined;
  const decoder = new StringDecoder();
  let unread = '';
  let escapeTimer: NodeJS.Timeout | undefined;

  function read(chunk?: Buffer): void {
    clearTimeout(escapeTimer);
    const { inputs, rest } = readInputs(unread + (chunk ? decoder.write(chunk) : ''), !chunk);
    unread = rest;
    if (rest && chunk) escapeTimer = setTimeout(read, ESCAPE_MS);
    for (const input of inputs) {
      if (input.kind !== 'background' || theme === 'none') continue;
      theme = input.light ? 'light' : 'dark';
      redraw();
    }
    on.input(inputs);
  }

  function redraw(): void {
    shown = [];
    on.resize();
  }

  function take(): void {
    stdin.setRawMode(true).on('data', read).resume();
    stdout.write(TAKE);
  }

  function giveBack(): void {
    clearTimeout(escapeTimer);
    stdout.write(GIVE_BACK);
    stdin.off('data', read).pause().setRawMode(false);
  }

  function release(): void {
    if (status === 'closed') return;
    status = 'closed';
    giveBack();
    stdout.off('resize', redraw);
    process.off('exit', release);
  }

  // These stay after closing: a terminal that is gone fails the very writes that give it back.
  stdin.on('end', on.hangUp).on('error', on.hangUp);
  stdout.on('error', on.hangUp).on('resize', redraw);
  process.on('exit', release);
  take();
  if (theme === 'unknown') stdout.write(ASK_BACKGROUND);

  return {
    async close() {
      recall.abort();
      await loan;
      release();
    },
    get lent() {
      return status === 'lent';
    },
    paint(rows) {
      if (status !== 'held') return;
      const change = repaint(shown, rows, theme);
      shown = rows;
      if (change) stdout.write(change);
    },
    notify(text) {
      if (status !== 'closed') stdout.write(`${notification(oneLine(text, 200))}\x07`);
    },
    async lend(use) {
      giveBack();
      status = 'lent';
      on.lend();
      try {
        const using = Promise.resolve(use(recall.signal));
        loan = using.catch(() => {});
        return await using;
      } finally {
        if (status === 'lent') {
          status = 'held';
          take();
          // The window may have changed size while another program had its signals.
          process.emit('SIGWINCH');
          redraw();
        }
      }
    },
  };
}

function notification(text: string): string {
  const wants777 = env.VTE_VERSION || /^(rxvt|foot)/.test(env.TERM ?? '');
  const sequence = wants777 ? `\x1b]777;notify;panefleet;${text}\x07` : `\x1b]9;panefleet: ${text}\x07`;
  return env.TMUX ? `\x1bPtmux;\x1b${sequence}\x1b\\` : sequence;
}
