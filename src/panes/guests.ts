import { runTmux } from './client.ts';
import type { ProcessRow } from './process-table.ts';

/** A tmux server that a worker started on a socket of its choice, and in which someone else has opened a session. */
export type SharedServer = { socket: string; path: string; pids: number[] };

/**
 * Finds such servers among a worker's processes, each with what runs in its guests' sessions. All of that has inherited
 * the worker's marks. But tmux gives a new session its client's PATH, and only the worker's leads to its git wall.
 */
export function sharedServers(found: ProcessRow[]): SharedServer[] {
  return found.flatMap((server) => {
    const wall = /[^:]*\/panefleet-wall\/bin/.exec(variable(server, 'PATH'))?.[0];
    if (!wall) return [];
    const isInside = (row: ProcessRow) => variable(row, 'TMUX').includes(`,${server.pid},`);
    const guests = found.filter(
      (row) => row.parent === server.pid && isInside(row) && !variable(row, 'PATH').includes(wall),
    );
    if (!guests[0]) return [];
    const sessions = guests.map((row) => variable(row, 'TMUX'));
    const pids = new Set(
      found.filter((row) => sessions.includes(variable(row, 'TMUX'))).map(({ pid }) => pid),
    );
    for (const pid of pids) for (const row of found) if (row.parent === pid) pids.add(row.pid);
    const socket = variable(guests[0], 'TMUX').replace(/,\d+,-?\d+$/, '');
    return { socket, path: variable(guests[0], 'PATH'), pids: [server.pid, ...pids] };
  });
}

/** Takes what was the worker's out of the environment of the server's future panes, whose git would be fenced. */
export async function handOver({ socket, path }: SharedServer): Promise<void> {
  const { stdout } = await runTmux(['-S', socket, 'show-environment', '-g']);
  const names =
    stdout.match(/^(PANEFLEET\w*|GIT_CONFIG_(COUNT|PARAMETERS)|GIT_EXEC_PATH|BASH_ENV|TMUX_TMPDIR)(?==)/gm) ??
    [];
  const unset = names.flatMap((name) => ['set-environment', '-gu', name, ';']);
  await runTmux(['-S', socket, ...unset, 'set-environment', '-g', 'PATH', path]);
}

const variable = ({ environment }: ProcessRow, name: string): string =>
  new RegExp(`(?:^|\0)${name}=([^\0]*)`).exec(environment ?? '')?.[1] ?? '';
