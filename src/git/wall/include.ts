import { shellQuote } from '../../core/text.ts';
import type { Env } from '../../core/words.ts';
import { configEnv } from '../variables.ts';

/**
 * Makes every git command under `env` read a config file, after the user's own entries. It takes both of git's ways:
 * Gemini CLI overrides settings in the first, and Claude Code's sandbox overwrites the second.
 */
export function withInclude(env: Env, file: string): Env {
  return {
    ...env,
    ...configEnv(env, { 'include.path': file }),
    GIT_CONFIG_PARAMETERS: [env.GIT_CONFIG_PARAMETERS, includeEntry(file)].filter(Boolean).join(' '),
  };
}

export const includeEntry = (file: string): string => `'include.path'=${shellQuote(file)}`;
