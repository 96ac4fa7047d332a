import { serverFlags, tmuxProgram } from './client.ts';
import { sessionOf } from './session.ts';
import { hasTerminfo } from './terminfo.ts';

/** What to run on a person's terminal to show one pane, until Ctrl-q or the pane's closure. */
export function attachCommand(
  socket: string,
  marker: string,
  env: NodeJS.ProcessEnv = process.env,
): { argv: [string, ...string[]]; env: NodeJS.ProcessEnv } {
  // tmux refuses to attach from inside another tmux while TMUX is set.
  const { TMUX: _server, TMUX_PANE: _pane, ...rest } = env;
  // It also refuses a terminal that the machine has no entry for, as over SSH from a new one.
  const TERM = env.TERM && hasTerminfo(env.TERM, env) ? env.TERM : 'xterm-256color';
  const attach = ['attach-session', '-E', '-t', `=${sessionOf(marker)}`];
  return {
    argv: [tmuxProgram(), ...serverFlags(socket), '-N', ...featureFlags(env), ...attach],
    env: { ...rest, TERM },
  };
}

/** tmux passes on only what it knows a terminal to have, and it knows few. The agents themselves send these to any. */
function featureFlags({ TERM = '', COLORTERM = '', TMUX }: NodeJS.ProcessEnv): string[] {
  if (/^(linux|dumb|vt\d+)/.test(TERM)) return [];
  // The person's own tmux makes of true colour what their terminal can show.
  const colours = TMUX || /^(truecolor|24bit)$/.test(COLORTERM) ? ['256', 'RGB'] : [];
  // tmux stops reading at a name that it does not know, as `hyperlinks` is before 3.4.
  const features = [
    'extkeys',
    'bpaste',
    'focus',
    'clipboard',
    'title',
    'cstyle',
    'strikethrough',
    'hyperlinks',
  ];
  return ['-T', [...colours, ...features].join(',')];
}
