import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Env } from '../core/words.ts';

/** The folders in which tools keep a user's things. */
export function userFolders(env: Env) {
  const home = env.HOME || homedir();
  return {
    home,
    config: env.XDG_CONFIG_HOME || join(home, '.config'),
    cache: env.XDG_CACHE_HOME || join(home, '.cache'),
    data: env.XDG_DATA_HOME || join(home, '.local/share'),
    state: env.XDG_STATE_HOME || join(home, '.local/state'),
    cargo: env.CARGO_HOME || join(home, '.cargo'),
    gnupg: env.GNUPGHOME || join(home, '.gnupg'),
    gradle: env.GRADLE_USER_HOME || join(home, '.gradle'),
    npmrc: env.npm_config_userconfig || env.NPM_CONFIG_USERCONFIG || join(home, '.npmrc'),
  };
}
