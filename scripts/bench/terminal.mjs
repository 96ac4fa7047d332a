import xterm from '@xterm/headless';
import { spawn } from 'node-pty';
import { CLI } from './fleet.mjs';
import { atCleanUp } from './processes.mjs';

const SIZE = { cols: 240, rows: 70 };
const PATIENCE_MS = 60_000;

/** Opens the dashboard in a terminal whose screen can be read. */
export function openDashboard(cwd, ...args) {
  const terminal = new xterm.Terminal({ ...SIZE, allowProposedApi: true });
  const openedAt = performance.now();
  const pty = spawn(process.execPath, [CLI, ...args], { ...SIZE, cwd, name: 'xterm-256color' });
  const exited = new Promise((resolve) => pty.onExit(resolve));
  const lines = () =>
    Array.from({ length: SIZE.rows }, (_, row) =>
      terminal.buffer.active.getLine(row).translateToString(true),
    );

  let look;
  pty.onData((data) => {
    // The time of arrival, so that the emulator's own work is not counted.
    const arrivedAt = performance.now();
    terminal.write(data, () => look?.(arrivedAt));
  });

  let closing;
  function close() {
    if (!closing) pty.kill();
    closing = exited;
    return closing;
  }
  atCleanUp(close);

  /** The time at which the output arrived that made `condition` true of the screen's lines. */
  const shows = (what, condition) =>
    new Promise((resolve, reject) => {
      const giveUp = () => reject(new Error(`The dashboard never showed ${what}:\n${lines().join('\n')}`));
      const limit = setTimeout(giveUp, PATIENCE_MS);
      look = (at) => {
        if (!condition(lines())) return;
        look = undefined;
        clearTimeout(limit);
        resolve(at);
      };
      look(performance.now());
    });

  /** The milliseconds from `act` to its result on the screen. */
  async function after(act, what, condition) {
    if (condition(lines())) throw new Error(`The dashboard showed ${what} before there was cause to.`);
    const shown = shows(what, condition);
    const began = performance.now();
    act();
    return (await shown) - began;
  }

  return { pid: pty.pid, openedAt, close, shows, after, press: (key) => pty.write(key) };
}
