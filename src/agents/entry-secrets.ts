import type { SavedConfig } from '../core/config.ts';
import type { Env } from '../core/words.ts';
import { learnEnvironment } from '../secrets/known.ts';
import { agentEnvironment } from './account.ts';

/** Has the secrets in each entry's `env` masked. One that comes by `$NAME` may look like a secret only under the entry's key. */
export function learnEntries(config: Pick<SavedConfig, 'agents'>, client: Env): void {
  for (const name of Object.keys(config.agents)) learnEnvironment(agentEnvironment(config, name, client));
}
