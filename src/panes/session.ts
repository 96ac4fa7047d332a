import { resolve } from 'node:path';
import { shellQuote } from '../core/text.ts';
import type { Command } from './protocol.ts';

export type Program = { cwd: string; argv: string[]; env: NodeJS.ProcessEnv };

export const LOCK_SESSION = 'supervisor';
export const COLUMNS = '120';
export const ROWS = '40';

/**
 * Each pane has a session of its own, named for its marker, and is only ever addressed with that name.
 * So it is tagged as it is created, and a reused pane id is never taken for it.
 */
export const sessionOf = (marker: string): string => `pane-${Buffer.from(marker).toString('hex')}`;

export const markerOf = (session: string): string | undefined =>
  session.startsWith('pane-') ? Buffer.from(session.slice('pane-'.length), 'hex').toString() : undefined;

/** Without `=`, tmux also matches a session whose name merely begins the same way. */
export const targetOf = (marker: string): string => `=${sessionOf(marker)}:`;

/** A format that holds for a pane made by `sessionArguments`, and for none that a person splits off. */
export const IS_LAUNCHED = '#{m:*PANEFLEET_RESTORE*,#{pane_start_command}}';

/** What tmux or `sh` would add to the environment, change in it, or obey. */
const MEDDLED =
  'PATH SHELL TERM TERM_PROGRAM TERM_PROGRAM_VERSION COLORTERM TMUX TMUX_PANE PWD OLDPWD SHLVL IFS PS1 PS2 PS4'.split(
    ' ',
  );

/**
 * The arguments of `new-session` that run `script` under /bin/sh in `cwd`, with exactly `env`, and `argv`
 * as "$@". They hold the environment's values: send them over a pipe, never on a command line.
 */
export function sessionArguments(name: string, script: string, program: Program): Command {
  const cwd = resolve(program.cwd);
  const env = { ...program.env, TMUX: undefined, TMUX_PANE: undefined, PWD: program.env.PWD && cwd };
  // tmux's own `-c` expands `#`, and falls back to another folder in silence.
  const prologue = 'cd "$1" || exit 126; shift; eval "$PANEFLEET_RESTORE"; unset PANEFLEET_RESTORE';
  return [
    ...['-d', '-E', '-s', name, '-x', COLUMNS, '-y', ROWS],
    ...carried(env).flatMap(([variable, value]) => ['-e', `${variable}=${value}`]),
    // Given more than one word, tmux runs them itself, and not through the user's shell.
    ...['--', '/bin/sh', '-c', `${prologue}\n${script}`, 'panefleet', cwd, ...program.argv],
  ];
}

/** The variables to hand to tmux. PANEFLEET_RESTORE holds the shell lines that make `env` of them. */
function carried(env: NodeJS.ProcessEnv): [string, string][] {
  const entries = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const restore = MEDDLED.map((name) => {
    const value = env[name];
    return value === undefined ? `unset ${name}` : `export ${name}=${shellQuote(value)}`;
  });
  // dash drops names such as `npm_config_@scope:registry`. `env -S` sets them again from stand-ins,
  // with no value on its command line. BusyBox has no `-S`, and its shell drops nothing.
  const odd = entries.filter(([name]) => !/^[A-Za-z_]\w*$/.test(name));
  const standIns = odd.map(([, value], index): [string, string] => [`PANEFLEET_ODD_${index}`, value]);
  if (odd.length > 0) {
    const names = standIns.map(([name]) => name);
    const sets = odd.map(([name], index) => `'${name.replace(/['\\]/g, '\\$&')}'=\${${names[index]}}`);
    const words = shellQuote([...names.map((name) => `-u ${name}`), '--', ...sets].join(' '));
    restore.push(
      `/usr/bin/env -S -i 2>/dev/null && set -- /usr/bin/env -S ${words} "$@" || unset ${names.join(' ')}`,
    );
  }
  return [...entries, ...standIns, ['PANEFLEET_RESTORE', restore.join('\n')]];
}
