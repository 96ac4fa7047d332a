import { mkdirSync, statSync } from 'node:fs';
import { failed } from '../core/problem.ts';
import { type Tmux, unlessGone } from './connection.ts';
import { stampLine, tmuxFolderOf } from './marks.ts';
import { knownPanes } from './own-pane.ts';
import { MARKER, type Root, startTimeOf } from './processes.ts';
import { IS_LAUNCHED, markerOf, type Program, sessionArguments, sessionOf, targetOf } from './session.ts';
import { hasTerminfo } from './terminfo.ts';

/** `marker` is the pane's identity, unique for ever. `key` is the caller's name for it, shown on attach. */
export type PaneSpec = Program & { key: string; marker: string };
export type Pane = Root & { id: string };
export type ListedPane = Pane & { key: string; marker: string; dead: boolean };

/**
 * tmux drops output that it has not read when the pane's process exits. So a shell outlives the program,
 * asks the terminal for its status, and leaves on the answer, which comes after all that was printed.
 */
const WRAPPER = `trap : INT QUIT
(exec "$@")
set -- $?
{ command -p stty -icanon -echo min 0 time 20 && printf '\\033[5n' && command -p dd count=1 >/dev/null; } 2>/dev/null
exit $1`;

/** A missing program shows as an exit with status 127. A second launch of one marker is refused. */
export async function launchPane(tmux: Tmux, { key, marker, cwd, argv, env }: PaneSpec): Promise<Pane> {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw failed(`The pane cannot start: there is no folder ${cwd}.`);
  }
  // Linux refuses these only at the exec, inside tmux, which then says nothing.
  const tooLong = (text = ''): boolean => Buffer.byteLength(text) > 127 * 1024;
  const culprit = argv.some((word) => tooLong(word))
    ? 'an argument'
    : Object.keys(env).find((name) => tooLong(env[name]));
  if (culprit) throw failed(`The pane cannot start: ${culprit} is over 127 KB. Pass it in a file.`);

  const own = { TERM: terminalType(), TMUX_TMPDIR: tmuxFolderOf(marker), [MARKER]: marker };
  mkdirSync(own.TMUX_TMPDIR, { recursive: true, mode: 0o700 });
  const program = { cwd, argv, env: { ...env, ...own } };
  const [created = ''] = await tmux.run(
    [
      'new-session',
      '-P',
      '-F',
      '#{pane_id} #{pane_pid}',
      ...sessionArguments(sessionOf(marker), stampLine(marker) + WRAPPER, program),
    ],
    // Set for each pane, not globally: a dead lock session must not stay and block the next start.
    ['set-option', '-p', '-t', targetOf(marker), 'remain-on-exit', 'on'],
    ['set-option', '-t', targetOf(marker), '--', '@key', key],
  );
  const [id = '', pid] = created.split(' ');
  knownPanes(tmux).set(marker, id);
  return { id, pid: Number(pid), startedAt: (await startTimeOf(Number(pid))) ?? '' };
}

/** Changes what a person who attaches reads under the pane. */
export async function labelPane(tmux: Tmux, marker: string, key: string): Promise<void> {
  await tmux.run(['set-option', '-t', targetOf(marker), '--', '@key', key]).catch(unlessGone);
}

/** Every pane that `launchPane` made on this server. `startedAt` is empty where the process has ended. */
export async function listPanes(tmux: Tmux): Promise<ListedPane[]> {
  const format = '#{session_name} #{pane_id} #{pane_pid} #{pane_dead} #{@key}';
  const [listing = ''] =
    (await tmux.run(['list-panes', '-a', '-f', IS_LAUNCHED, '-F', format]).catch(unlessGone)) ?? [];
  const panes: ListedPane[] = [];
  for (const line of listing.split('\n')) {
    const [session = '', id = '', pid, dead, ...key] = line.split(' ');
    const marker = markerOf(session);
    if (marker === undefined) continue;
    knownPanes(tmux).set(marker, id);
    // A dead pane's pid may be a stranger's by now.
    const startedAt = (dead === '0' && (await startTimeOf(Number(pid)))) || '';
    panes.push({ key: key.join(' '), marker, id, pid: Number(pid), startedAt, dead: dead === '1' });
  }
  return panes;
}

/** macOS and small containers lack tmux's own entry. */
const terminalType = (): string =>
  ['tmux-256color', 'screen-256color', 'screen'].find((name) => hasTerminfo(name)) ?? 'screen-256color';
