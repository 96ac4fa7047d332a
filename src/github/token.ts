import type { Env } from '../core/words.ts';
import { Fault } from './fault.ts';

export type Access = { api: string; token: string };

/** Where GitHub is and how to sign in, from this environment and no other. */
export async function findAccess(env: Env): Promise<Access> {
  const api = addressIn(env);
  if (!/^https?:\/\//.test(api) || !URL.canParse(api)) {
    throw new Fault(
      'setup',
      'GITHUB_API_URL is no web address. Set it like https://HOST/api/v3, or unset it.',
    );
  }
  // Naming the host keeps the token for one GitHub from being sent to another.
  const host = new URL(api).host.replace(/^api\./, '');
  const token = env.GITHUB_TOKEN?.trim() || env.GH_TOKEN?.trim() || (await askGh(host, env));
  if (!token) {
    throw new Fault('token', `There is no token for ${host}. Set GITHUB_TOKEN, or run: gh auth login`);
  }
  return { api, token };
}

export const addressIn = (env: Env): string =>
  (env.GITHUB_API_URL?.trim() || 'https://api.github.com').replace(/\/+$/, '');

async function askGh(host: string, env: Env): Promise<string> {
  const { execa } = await import('execa');
  const options = { env, extendEnv: false, stdin: 'ignore', timeout: 20_000, reject: false } as const;
  const { failed, stdout } = await execa('gh', ['auth', 'token', '--hostname', host], options);
  return failed ? '' : stdout.trim();
}
