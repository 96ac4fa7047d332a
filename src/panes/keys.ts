import type { Command } from './protocol.ts';

const bind = (table: string, key: string, ...command: string[]): Command => [
  'bind-key',
  '-T',
  table,
  key,
  ...command,
];
const when = (format: string, then: string, otherwise = ''): string[] => [
  'if-shell',
  '-F',
  format,
  then,
  otherwise,
];

/** Agents ask for these by the kitty protocol, which tmux does not speak: it would drop them, or send a plain Enter. */
const enterWith = (modifier: number): string =>
  `send-keys -H ${[...Buffer.from(`\x1b[13;${modifier}u`)].map((byte) => byte.toString(16)).join(' ')}`;

const KEYS = {
  'C-q': 'detach-client',
  // No shell runs the agent, so nobody could bring it back from a suspension. The person leaves instead.
  'C-z': 'detach-client',
  'S-Enter': enterWith(2),
  'C-Enter': enterWith(5),
};

const selecting = (what: string): string =>
  `copy-mode -H ; send-keys -X select-${what} ; run-shell -d 0.3 ; send-keys -X copy-pipe-and-cancel`;

/** What a terminal does with the mouse for a program that has not asked for it. */
const MOUSE = {
  WheelUpPane: `if-shell -F '#{alternate_on}' 'send-keys -N 3 Up' 'copy-mode -e'`,
  WheelDownPane: `if-shell -F '#{alternate_on}' 'send-keys -N 3 Down'`,
  MouseDrag1Pane: 'copy-mode -M',
  DoubleClick1Pane: selecting('word'),
  TripleClick1Pane: selecting('line'),
};

const SCROLLED_BACK = {
  WheelUpPane: 'send-keys -X -N 5 scroll-up',
  WheelDownPane: 'send-keys -X -N 5 scroll-down',
  PPage: 'send-keys -X page-up',
  NPage: 'send-keys -X page-down',
  MouseDrag1Pane: 'send-keys -X begin-selection',
  MouseDragEnd1Pane: 'send-keys -X copy-pipe-and-cancel',
  // It would interrupt the agent.
  Escape: 'send-keys -X cancel',
};

/** All that tmux does with an attached person's keys and mouse. Its own bindings lead to menus and other sessions. */
export const BINDINGS: Command[] = [
  ...['root', 'copy-mode'].flatMap((table) => [
    ['unbind-key', '-a', '-T', table],
    ...Object.entries(KEYS).map(([key, command]) => bind(table, key, `copy-mode -q ; ${command}`)),
  ]),
  ...Object.entries(MOUSE).map(([key, command]) =>
    bind('root', key, ...when('#{mouse_any_flag}', 'send-keys -M', command)),
  ),
  ...Object.entries(SCROLLED_BACK).map(([key, command]) => bind('copy-mode', key, command)),
  // Typing goes back to the end, as in a terminal. The mouse and a change of focus are keys to tmux too, and do not.
  bind(
    'copy-mode',
    'Any',
    ...when(
      '#{||:#{@refocused},#{!=:#{mouse_pane},}}',
      'set-option -u @refocused',
      'copy-mode -q ; send-keys',
    ),
  ),
  ...['in', 'out'].map((way) => [
    'set-option',
    '-gq',
    `client-focus-${way}`,
    `set-option -F @refocused '#{pane_in_mode}'`,
  ]),
];
