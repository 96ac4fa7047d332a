import { sandboxOf, sandboxUsers } from '../agents/sandbox/choice.ts';
import type { SavedConfig } from '../core/config.ts';
import { failed } from '../core/problem.ts';
import { lackText } from '../core/sandbox/explain.ts';
import type { Env } from '../core/words.ts';
import { sandboxLack } from '../sandbox/available.ts';

/** Who is sandboxed under this config, and who is not. */
export function describeSandbox(config: SavedConfig): string {
  const env = process.env as Env;
  const users = sandboxUsers(config, env).map((whose) => ({
    name: whose ?? 'setup and checks',
    ...sandboxOf(config, env, whose),
  }));
  const lack = users.find((user) => user.lack)?.lack ?? (config.sandbox && sandboxLack(env));
  if (lack) throw failed(lackText(lack));
  const named = (state: 'on' | 'off') => {
    const names = users.filter(({ asked }) => (state === 'on') === Boolean(asked)).map(({ name }) => name);
    return names.length > 0 ? [`${state} for ${names.join(', ')}`] : [];
  };
  return [...named('on'), ...named('off')].join('; ') || (config.sandbox ? 'can be had' : 'off');
}
