import type { Command } from './protocol.ts';

const OPTIONS = {
  'default-shell': '/bin/sh',
  'update-environment': '',
  // Under the default, `latest`, a new pane takes its size from any client, whatever `-x` and `-y` say.
  'window-size': 'smallest',
  // The scrollback bounds both a pane's memory and its transcript.
  'history-limit': '2000',
  // Work that tmux would do for each command or each burst of output. Its messages would hold environments.
  'automatic-rename': 'off',
  'monitor-bell': 'off',
  'message-limit': '0',
  'status-interval': '0',
  'remain-on-exit-format': '',
  // An attached person has one pane and one hint, and every key but Ctrl-q goes to the agent.
  prefix: 'None',
  'escape-time': '10',
  // tmux would take keys that arrive together, as over SSH, for a paste, and miss a Ctrl-q among them.
  'assume-paste-time': '0',
  mouse: 'on',
  'status-style': 'dim',
  'status-format[0]': ' #{@key} · Ctrl-q returns',
};

const APP_TAKES_MOUSE = '#{||:#{pane_in_mode},#{mouse_any_flag}}';

/** `-q` lets an older tmux pass over an option that it does not have. */
export const SETTINGS: Command[] = [
  ...Object.entries(OPTIONS).map(([name, value]) => ['set-option', '-gq', name, value]),
  // The default mouse bindings open menus that lead to other sessions.
  ['unbind-key', '-a', '-T', 'root'],
  ['bind-key', '-n', 'C-q', 'detach-client'],
  ['bind-key', '-n', 'WheelUpPane', 'if-shell', '-F', APP_TAKES_MOUSE, 'send-keys -M', 'copy-mode -e'],
  ['bind-key', '-n', 'MouseDrag1Pane', 'if-shell', '-F', APP_TAKES_MOUSE, 'send-keys -M', 'copy-mode -M'],
];
