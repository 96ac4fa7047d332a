import { basename } from 'node:path';

export type Editor = {
  /** A shell line, as in git, so that it can hold arguments. */
  line: string;
  name: string;
  /** For one with a window of its own: the option that makes its command last until that window is closed. */
  window: { wait: string } | null;
  opensFolders: boolean;
};

const JETBRAINS = 'idea webstorm pycharm goland rubymine phpstorm clion rider rustrover';
const WAIT_OPTIONS = {
  '--wait': `code code-insiders codium cursor windsurf zed zeditor subl mate bbedit ${JETBRAINS}`,
  '-f': 'gvim mvim',
  '--block': 'kate',
  '': 'open xdg-open',
};
const FILES_ONLY = ['nano', 'pico', 'micro', 'ed', 'joe', 'mcedit'];

/** The person's editor. One that is not known here gets the terminal, which works for any. */
export function editorIn(env: NodeJS.ProcessEnv): Editor {
  const line = env.VISUAL?.trim() || env.EDITOR?.trim() || 'vi';
  const [program = ''] = /^(?:"[^"]*"|'[^']*'|\\.|\S)+/.exec(line) ?? [];
  const name = basename(program.replace(/["'\\]/g, ''));
  const [wait] = Object.entries(WAIT_OPTIONS).find(([, names]) => names.split(' ').includes(name)) ?? [];
  return {
    line,
    name,
    window: wait === undefined ? null : { wait },
    opensFolders: !FILES_ONLY.includes(name),
  };
}

/** The command that edits these paths, and returns when the person has done. */
export function editCommand({ line, window }: Editor, paths: string[]): [string, ...string[]] {
  const waits = line.split(/\s+/).some((word) => word === '-w' || word === window?.wait);
  return ['/bin/sh', '-c', `${line} ${waits ? '' : (window?.wait ?? '')} "$@"`, 'sh', ...paths];
}
