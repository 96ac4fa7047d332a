import { dirname, join } from 'node:path';
import { homeOf, readSettings } from '../agents/settings.ts';
import type { Table } from '../agents/table.ts';
import { claudeStateFile, codexConfigFile } from '../agents/trust.ts';
import type { Env } from '../core/words.ts';

/** An agent as its pane would start it. `run` is what a person types to start it under the same account. */
export type Place = { env: Env; args: string[]; root: string; run: string };

export const claudeState = (env: Env): Table => readSettings(claudeStateFile(env));

export function codexConfig(env: Env): { home: string; config: Table } {
  const file = codexConfigFile(env);
  return { home: dirname(file), config: readSettings(file) };
}

export const xdg = (env: Env): { config: string; data: string } => ({
  config: env.XDG_CONFIG_HOME || join(homeOf(env), '.config'),
  data: env.XDG_DATA_HOME || join(homeOf(env), '.local/share'),
});
