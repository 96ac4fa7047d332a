import { BINDINGS } from './keys.ts';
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
  'message-limit': '0',
  'status-interval': '0',
  'remain-on-exit-format': '',
};

/** An attached person has one pane and one hint, and all else is as if the program had their terminal. */
const FOR_A_PERSON = {
  prefix: 'None',
  'escape-time': '10',
  // tmux would take keys that arrive together, as over SSH, for a paste, and miss a Ctrl-q among them.
  'assume-paste-time': '0',
  'extended-keys': 'on',
  'focus-events': 'on',
  mouse: 'on',
  'mode-keys': 'emacs',
  // Any pane can ask tmux for its newest buffer, so what was copied goes to the terminal and is not kept.
  'pane-set-clipboard': 'delete-buffer',
  // Apple's Terminal takes no clipboard from a program.
  ...(process.platform === 'darwin' && { 'copy-command': '/usr/bin/pbcopy' }),
  'set-titles': 'on',
  // tmux gives the host's name as the title until the program sets one.
  'set-titles-string': '#{?#{==:#{pane_title},#{host}},#{@key},#{pane_title}}',
  'status-style': 'dim',
  'status-format[0]': ' #{@key} · Ctrl-q returns',
};

/** `-q` lets an older tmux pass over an option that it does not have. */
export const SETTINGS: Command[] = [
  ...Object.entries({ ...OPTIONS, ...FOR_A_PERSON }).map(([name, value]) => [
    'set-option',
    '-gq',
    name,
    value,
  ]),
  // Built with an ncurses from after April 2023, tmux 3.2 crashes when it sets the clipboard. No program may cause that.
  ['set-option', '-gF', 'set-clipboard', '#{?#{m:3.2*,#{version}},external,on}'],
  ...BINDINGS,
];
