import { join } from 'node:path';
import type { Env } from '../../../src/core/words.ts';
import { save } from './clis.ts';

/** Gives Claude Code a dummy login in place of its key. Only then does it know of weekly limits. */
export function subscribeToClaude(env: Env): void {
  delete env.ANTHROPIC_API_KEY;
  const claudeAiOauth = {
    accessToken: 'dummy',
    refreshToken: 'dummy',
    expiresAt: Date.now() + 86_400_000,
    scopes: ['user:inference', 'user:profile'],
    subscriptionType: 'max',
  };
  save(join(env.HOME ?? '', '.claude/.credentials.json'), { claudeAiOauth });
}
