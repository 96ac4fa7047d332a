import { join } from 'node:path';
import { homeOf, readSettings } from '../agents/settings.ts';
import type { Table } from '../agents/table.ts';
import type { Env } from '../core/words.ts';

/** An agent as its pane would start it. `run` is what a person types to start it under the same account. */
export type Place = { env: Env; args: string[]; root: string; run: string };

export const claudeState = (env: Env): Table =>
  readSettings(join(env.CLAUDE_CONFIG_DIR || homeOf(env), '.claude.json'));

export function codexConfig(env: Env): { home: string; config: Table } {
  const home = env.CODEX_HOME || join(homeOf(env), '.codex');
  return { home, config: readSettings(join(home, 'config.toml')) };
}

export const xdg = (env: Env): { config: string; data: string } => ({
  config: env.XDG_CONFIG_HOME || join(homeOf(env), '.config'),
  data: env.XDG_DATA_HOME || join(homeOf(env), '.local/share'),
});
