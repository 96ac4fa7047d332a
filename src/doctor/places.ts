import { dirname } from 'node:path';
import { readSettings } from '../agents/settings.ts';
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
