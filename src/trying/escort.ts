import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { connect } from 'node:net';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine } from '../core/text.ts';
import type { Argv } from '../hosts/reach.ts';
import { onJsonLines } from '../protocol/json-lines.ts';
import type { Response } from '../protocol/messages.ts';
import { lineFor } from '../protocol/sender.ts';
import type { Wish } from '../protocol/visits.ts';
import type { FleetPaths } from '../storage/paths.ts';

// Runs the command that takes a person to a host, and brings them back when the link breaks. Over a silent link no key
// would. It is a process of its own, since whoever lends the terminal has to block meanwhile.

export type Escorted = {
  fleet: Pick<FleetPaths, 'socket' | 'state'>;
  unit: string;
  argv: Argv;
  id: string;
  marker?: string;
  hasTerminal: boolean;
  complaints: number;
};

/** What a program there had no chance to undo: the other screen, the mouse, focus, paste, key modes and the cursor. */
const RESET =
  '\x1b7\x1b[?1049l\x1b7\x1b[r\x1b8\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?2004l\x1b[>4m\x1b[?1l\x1b>\x1b[0m\x1b[?25h\r\n';
const PATIENCE_MS = 60_000;
const KILL_AFTER_MS = 1000;

async function escort({ fleet, unit, argv, id, marker, hasTerminal, complaints }: Escorted): Promise<number> {
  const socket = connect(fleet.socket).on('error', () => {});
  const tell = (wish: Wish) => socket.write(lineFor(fleet, { type: 'visit', unit, wish }));
  /** Why the visit cannot go on; or `null`, once the link has been seen to outlast it. */
  const verdict = new Promise<string | null>((resolve) => {
    onJsonLines(socket, (line) => {
      const response = line as Response<null>;
      resolve('problem' in response ? response.problem.message : null);
    });
    socket.on('close', () => resolve('the supervisor, which holds the link, has ended'));
  });
  tell({ type: 'stay', id, marker });

  // As tmux does, a pane is drawn on the terminal that is the input.
  const screen = marker ? 0 : 1;
  const child = spawn(argv[0], argv.slice(1), { stdio: [hasTerminal ? 0 : 'pipe', screen, 2] });
  if (child.stdin) process.stdin.on('error', () => {}).pipe(child.stdin.on('error', () => {}));
  let interrupt: NodeJS.Signals | undefined;
  function end(): void {
    child.kill();
    setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS);
  }
  for (const name of ['SIGINT', 'SIGQUIT', 'SIGHUP', 'SIGTERM'] as const)
    process.on(name, () => {
      interrupt = name;
      end();
    });
  // With no terminal, `nomad alloc exec` outlasts its program until its input ends.
  void verdict.then((why) => (why === null ? child.stdin?.destroy() : end()));
  const [status] = await once(child, 'exit');
  if (interrupt) return 128 + constants.signals[interrupt];

  // ssh and nomad fail with statuses that a program may have too, and perhaps before there was one.
  if (socket.writable) tell({ type: 'catch-up', marker });
  const why = await Promise.race([verdict, sleep(PATIENCE_MS, 'the supervisor does not answer')]);
  if (why === null || (status === 0 && !child.killed)) return status ?? 1;
  if (hasTerminal) writeSync(screen, RESET);
  const next = marker ? `To see how it stands: panefleet status ${unit}` : 'What you ran there is ended.';
  writeSync(complaints, `You were cut off from ${unit}: ${oneLine(why)}.\n${next}\n`);
  return 1;
}

const escorted: Escorted = JSON.parse(process.argv[2] ?? '');
escort(escorted).then(process.exit, (error) => {
  writeSync(escorted.complaints, `${escorted.argv[0]} could not be run: ${error.message}\n`);
  process.exit(1);
});
