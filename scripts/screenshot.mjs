import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import xterm from '@xterm/headless';
import { spawn } from 'node-pty';
import { svgOf } from './screenshot-svg.mjs';

// Watches the demo as a person would, and saves the manual's pictures and the demo's ledger.
// Run `npm run build` first.

const size = { cols: 132, rows: 34 };
const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const terminal = new xterm.Terminal({ ...size, allowProposedApi: true });
// The ledger names whoever decides.
const env = { ...process.env, NO_COLOR: '', COLORTERM: 'truecolor', USER: 'demo', LOGNAME: 'demo' };
const play = [path('../dist/panefleet.cjs'), 'demo'];
const demo = spawn(process.execPath, play, { ...size, env });
const ended = new Promise((resolve) => demo.onExit(resolve));
demo.onData((output) => terminal.write(output));
terminal.parser.registerOscHandler(11, () => demo.write('\x1b]11;rgb:1616/1818/1d1d\x07') ?? true);

try {
  await until(/Needs you/, /✓ merged/, /◑ reviewing/);
  await pictureOfBusyPane('dashboard');

  await until(/all merged/);
  await press('3', /Attempts/, /peak \d/, /Where the time went/);
  save('dashboard-timeline');

  await press('1/rounding\r', /▸ rounding/);
  await press('\x1b', /┄ checks/, /┄ \d+ files?, /, () => !screen().includes('/rounding ─'), isMeasured);
  save('dashboard-finished');

  await press('v', /against /);
  await press('/Math.round\r', /\/Math.round/);
  await press('\x1b', () => !screen().includes('/Math.round'));
  await press('cRound half to even, as the accounts do\r', /1 comment/, isColoured);
  save('dashboard-diff');
} finally {
  demo.kill('SIGTERM');
  await ended;
}
const ledger = execFileSync(process.execPath, [...play, '--headless'], { env, encoding: 'utf8' });
write('ledgers/demo.md', ledger);

/** Follows the builders until one is well into its work. */
async function pictureOfBusyPane(name) {
  await until(() => {
    const rows = screen().split('\n');
    const cursor = rows.findLastIndex((row) => row.includes('▸'));
    const busy = /● building +working/;
    if (busy.test(rows[cursor]))
      return (
        /◑ reviewing/.test(screen()) &&
        rows.filter((row) => row.slice(size.cols / 2).includes('●')).length >= 3
      );
    const target = rows.findLastIndex((row) => busy.test(row));
    if (target >= 0) demo.write(target > cursor ? 'j' : 'k');
    return false;
  });
  save(name);
}

/** Syntax colours come a moment after the diff. */
function isColoured() {
  const rows = screen().split('\n');
  const row = rows.findIndex((text) => text.includes('import assert'));
  return (
    !screen().includes('Esc cancel') &&
    !terminal.buffer.active.getLine(row)?.getCell(rows[row].indexOf('import')).isFgDefault()
  );
}

function isMeasured() {
  const merged = screen().match(/^│[^│]*✓ merged[^│]*/gm) ?? [];
  return merged.every((row) => /\+\d+ -\d+/.test(row));
}

function screen() {
  return Array.from({ length: size.rows }, (_, row) =>
    terminal.buffer.active.getLine(row).translateToString(),
  ).join('\n');
}

async function until(...cues) {
  const deadline = Date.now() + 180_000;
  while (
    terminal.modes.synchronizedOutputMode ||
    !cues.every((cue) => (cue instanceof RegExp ? cue.test(screen()) : cue()))
  ) {
    if (Date.now() > deadline) throw new Error(`The demo never showed ${cues.join(' and ')}:\n${screen()}`);
    await sleep(50);
  }
}

function press(keys, ...cues) {
  demo.write(keys);
  return until(...cues);
}

function save(name) {
  write(`docs/${name}.svg`, svgOf(terminal), screen());
}

function write(file, content, shown = content) {
  if (/\/(tmp|home|Users|var|private)\//.test(shown))
    throw new Error(`${file} shows a path of this machine:\n${shown}`);
  writeFileSync(path(`../${file}`), content);
  console.log(file);
}
