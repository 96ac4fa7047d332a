import { join, resolve } from 'node:path';
import { shellQuote } from '../core/text.ts';
import type { Env } from '../core/words.ts';
import { findProgram } from '../files/find-program.ts';
import { hookSettings } from './hook-settings.ts';
import type { Repository } from './repository.ts';

/**
 * The shell lines of the post-checkout hooks that git would run in the user's checkout. A commit's own are not
 * used: by one, a head could change what its checks see.
 */
export async function postCheckoutHooks(repo: Repository, env: Env): Promise<string[]> {
  const settings = await hookSettings(repo, env);
  const all = (key: string) => settings.flatMap(([name, value]) => (name === key ? value : []));
  const isOff = (name: string) => /^(false|no|off|0)$/i.test(all(`hook.${name}.enabled`).at(-1) ?? '');
  if (isOff('post-checkout')) return [];

  const named = settings.flatMap(([key]) => /^hook\.(.+)\.command$/.exec(key)?.[1] ?? []);
  const configured = [...new Set(named)].flatMap((name) => {
    // An empty event forgets those before it.
    const events = all(`hook.${name}.event`);
    const isDue = events.slice(events.lastIndexOf('') + 1).includes('post-checkout') && !isOff(name);
    return isDue ? all(`hook.${name}.command`).slice(-1) : [];
  });
  const folder = all('core.hookspath')
    .at(-1)
    ?.replace(/^~(?=\/)/, () => env.HOME ?? '');
  const file = findProgram(resolve(repo.root, folder ?? join(repo.commonDir, 'hooks'), 'post-checkout'), '');
  return [...configured, ...(file ? [shellQuote(file)] : [])];
}
