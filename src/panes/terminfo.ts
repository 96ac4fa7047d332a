import { existsSync } from 'node:fs';

const SYSTEM_FOLDERS = ['/etc/terminfo', '/lib/terminfo', '/usr/lib/terminfo', '/usr/share/terminfo'];

/** Whether a kind of terminal is described on this machine, or in a folder that `env` leads to. */
export function hasTerminfo(name: string, env: NodeJS.ProcessEnv = {}): boolean {
  const own = [env.TERMINFO, env.HOME && `${env.HOME}/.terminfo`, ...(env.TERMINFO_DIRS?.split(':') ?? [])];
  // macOS files entries under a letter's hex code.
  const letters = [name[0], name.charCodeAt(0).toString(16)];
  return [...SYSTEM_FOLDERS, ...own].some(
    (folder) => folder && letters.some((letter) => existsSync(`${folder}/${letter}/${name}`)),
  );
}
