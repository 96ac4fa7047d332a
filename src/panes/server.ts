import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { failed } from '../core/problem.ts';
import { shellQuote } from '../core/text.ts';
import { checkTmux, isServerGone, runTmux, serverFlags, TIMEOUT_MS } from './client.ts';
import type { Tmux } from './connection.ts';
import { MARKER } from './processes.ts';
import { commandLine } from './protocol.ts';
import { LOCK_SESSION, type Program, sessionArguments } from './session.ts';
import { SETTINGS } from './settings.ts';

/**
 * Starts the private server if need be, and `argv` in its lock session, with its output appended to `log`.
 * Returns false if the lock session was already there. Where a server `isThere`, no other is ever started.
 */
export async function startServer(
  socket: string,
  supervisor: Program & { log: string },
  isThere = false,
): Promise<boolean> {
  await checkTmux();
  for (const file of [socket, supervisor.log]) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  // A supervisor started from inside a pane or a check must not die with it.
  const program = { ...supervisor, env: { ...supervisor.env, [MARKER]: undefined } };
  const session = [
    'new-session',
    ...sessionArguments(LOCK_SESSION, keeper(resolve(supervisor.log)), program),
  ];
  // Standard input has no 16 KB limit, as a tmux command line has, and does not show in `ps`.
  const input = `${commandLine([...SETTINGS, session])}\n`;
  const deadline = performance.now() + TIMEOUT_MS;
  for (;;) {
    const args = [
      ...serverFlags(socket),
      ...(isThere ? ['-N'] : []),
      'start-server',
      ';',
      'source-file',
      '-',
    ];
    const { ok, stderr } = await runTmux(args, { input });
    if (stderr.includes('duplicate session') || (isThere && isServerGone(stderr))) return false;
    // tmux may exit 0 after failing to make its socket.
    if (ok && !stderr) return true;
    // A server that is exiting still takes connections, only to drop them.
    if (!isServerGone(stderr) || performance.now() > deadline)
      throw failed(`tmux could not start: ${stderr}`);
    await sleep(25);
  }
}

/** Whether a supervisor runs, or is about to be restarted by its keeper. */
export async function isLockHeld(socket: string): Promise<boolean> {
  return (await runTmux([...serverFlags(socket), 'has-session', '-t', `=${LOCK_SESSION}`])).ok;
}

/** The pid of the shell that keeps the supervisor going. Only its child holds the lock. */
export async function keeperPid(tmux: Tmux): Promise<number> {
  const [pid] = await tmux.run(['list-panes', '-t', `=${LOCK_SESSION}:`, '-F', '#{pane_pid}']);
  return Number(pid);
}

/** Hangs up every pane, the supervisor's too. Does nothing where no server runs. */
export async function killServer(socket: string): Promise<void> {
  const { ok, stderr } = await runTmux([...serverFlags(socket), 'kill-server']);
  if (!ok && !isServerGone(stderr)) throw failed(`tmux could not stop: ${stderr}`);
}

/** Statuses 129, 130, 137 and 143 are HUP, INT, KILL and TERM: another process's doing, so no crash. */
const keeper = (log: string): string => `
pf_log=${shellQuote(log)} pf_crashes=0
(umask 077; : >>"$pf_log")
while :; do
  pf_began=$(command -p date +%s)
  (exec "$@") </dev/null >>"$pf_log" 2>&1
  pf_status=$?
  case $pf_status in 0) exit ;; 129|130|137|143) continue ;; esac
  [ $(($(command -p date +%s) - pf_began)) -lt 30 ] || pf_crashes=0
  [ $((pf_crashes += 1)) -le 5 ] || break
done
echo "The supervisor crashed $pf_crashes times in a row, last with status $pf_status, and was not restarted." >>"$pf_log"
`;
