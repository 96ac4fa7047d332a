import { shellQuote } from '../../core/text.ts';
import type { Env } from '../../core/words.ts';

/**
 * Makes every git command under `env` read a config file, after the user's own entries. It takes both of git's ways:
 * Gemini CLI overrides settings in the first, and Claude Code's sandbox overwrites the second.
 */
export function withInclude(env: Env, file: string): Env {
  const entry = nextEntry(env);
  return {
    ...env,
    GIT_CONFIG_COUNT: String(entry + 1),
    [`GIT_CONFIG_KEY_${entry}`]: 'include.path',
    [`GIT_CONFIG_VALUE_${entry}`]: file,
    GIT_CONFIG_PARAMETERS: [env.GIT_CONFIG_PARAMETERS, includeEntry(file)].filter(Boolean).join(' '),
  };
}

export const nextEntry = (env: Env): number =>
  /^\d+$/.test(env.GIT_CONFIG_COUNT ?? '') ? Number(env.GIT_CONFIG_COUNT) : 0;

export const includeEntry = (file: string): string => `'include.path'=${shellQuote(file)}`;
