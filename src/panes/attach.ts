import { serverFlags } from './client.ts';
import { sessionOf } from './session.ts';

/** What to run on a person's terminal to show one pane, until Ctrl-q or the pane's closure. */
export function attachCommand(
  socket: string,
  marker: string,
  env: NodeJS.ProcessEnv = process.env,
): { argv: [string, ...string[]]; env: NodeJS.ProcessEnv } {
  // tmux refuses to attach from inside another tmux while TMUX is set.
  const { TMUX: _server, TMUX_PANE: _pane, ...rest } = env;
  const attach = ['attach-session', '-E', '-t', `=${sessionOf(marker)}`];
  return { argv: ['tmux', ...serverFlags(socket), '-N', ...attach], env: rest };
}
