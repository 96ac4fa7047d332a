import { basename, resolve } from 'node:path';

export type Editor = {
  /** A shell line, as in git, so that it can hold arguments. */
  line: string;
  program: string;
  name: string;
  /** For one with a window of its own: the option that makes its command last until that window is closed. */
  window: { wait: string } | null;
  opensFolders: boolean;
};

const VS_CODE = 'code code-insiders codium cursor windsurf';
const ZED = 'zed zeditor';
const JETBRAINS = 'idea webstorm pycharm goland rubymine phpstorm clion rider rustrover';
const WAIT_OPTIONS = {
  '--wait': `${VS_CODE} ${ZED} subl mate bbedit ${JETBRAINS}`,
  '-f': 'gvim mvim',
  '--block': 'kate',
  '': 'open xdg-open',
};
const FILES_ONLY = ['nano', 'pico', 'micro', 'ed', 'joe', 'mcedit'];

/** The person's editor. One that is not known here gets the terminal, which works for any. */
export function editorIn(env: NodeJS.ProcessEnv): Editor {
  const line = env.VISUAL?.trim() || env.EDITOR?.trim() || 'vi';
  const [word = ''] = /^(?:"[^"]*"|'[^']*'|\\.|\S)+/.exec(line) ?? [];
  const program = word.replace(/["'\\]/g, '');
  const name = basename(program);
  const [wait] = Object.entries(WAIT_OPTIONS).find(([, names]) => names.split(' ').includes(name)) ?? [];
  return {
    line,
    program,
    name,
    window: wait === undefined ? null : { wait },
    opensFolders: !FILES_ONLY.includes(name),
  };
}

export const pathsIn = (checkout: string, { opensFolders }: Editor, files: string[]): string[] =>
  (files.length === 0 && opensFolders ? ['.'] : files).map((file) => resolve(checkout, file));

/** For an editor that has SSH of its own: the arguments that open these paths at a destination. */
export function overSsh({ name }: Editor, destination: string, paths: string[]): string[] | null {
  if (VS_CODE.split(' ').includes(name)) return ['--remote', `ssh-remote+${destination}`, ...paths];
  const encoded = (path: string) => path.split('/').map(encodeURIComponent).join('/');
  return ZED.split(' ').includes(name) ? paths.map((path) => `ssh://${destination}${encoded(path)}`) : null;
}

/** The command that edits these paths, and returns when the person has done. */
export function editCommand({ line, window }: Editor, paths: string[]): [string, ...string[]] {
  const waits = line.split(/\s+/).some((word) => word === '-w' || word === window?.wait);
  return ['/bin/sh', '-c', `${line} ${waits ? '' : (window?.wait ?? '')} "$@"`, 'sh', ...paths];
}
