import { isLoopback } from '../core/sandbox/hosts.ts';
import type { Env } from '../core/words.ts';
import { Fault } from './fault.ts';

export type Access = { api: string; token: string };

// In gh's order, so that both act as the same person.
const FOR_CLOUD = ['GH_TOKEN', 'GITHUB_TOKEN'];
const FOR_SERVER = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
const TOKENS = [...FOR_CLOUD, ...FOR_SERVER];
const CLOUD = /^(github\.com|.+\.ghe\.com)$/i;

/** Where GitHub is and how to sign in, from this environment and no other. No GitHub is sent another's token. */
export async function findAccess(env: Env): Promise<Access> {
  const api = addressIn(env);
  if (!/^https?:\/\//.test(api) || !URL.canParse(api)) {
    throw new Fault(
      'setup',
      env.GITHUB_API_URL?.trim()
        ? 'GITHUB_API_URL is no web address. Set it like https://HOST/api/v3, or unset it.'
        : 'GH_HOST is no host name. Set it like github.example.com, or unset it.',
    );
  }
  const names = tokenVariables(api);
  const token = names.map((name) => env[name]?.trim()).find(Boolean) ?? (await askGh(hostOf(api), env));
  if (!token) {
    const mend = `Set ${names.join(' or ')}, or run: gh auth login`;
    throw new Fault('token', `There is no token for ${hostOf(api)}. ${mend}`);
  }
  return { api, token };
}

export function addressIn(env: Env): string {
  const host = env.GH_HOST?.trim().replace(/^https?:\/\/|\/+$/g, '') || 'github.com';
  const usual = CLOUD.test(host) ? `https://api.${host.toLowerCase()}` : `https://${host}/api/v3`;
  return (env.GITHUB_API_URL?.trim() || usual).replace(/\/+$/, '');
}

/** All that decides how an environment reaches GitHub, for comparing two. */
export const signInOf = (env: Env): string =>
  JSON.stringify([
    addressIn(env),
    Object.entries(env).filter(([name]) => TOKENS.includes(name) || /_proxy$/i.test(name)),
  ]);

/** An address on this machine stands in for github.com, unless it has an Enterprise Server's path. */
export function tokenVariables(api: string): string[] {
  const { hostname, pathname } = new URL(api);
  const isCloud = CLOUD.test(hostOf(api)) || (isLoopback(hostname) && !pathname.endsWith('/api/v3'));
  return isCloud ? FOR_CLOUD : FOR_SERVER;
}

const hostOf = (api: string): string => new URL(api).host.replace(/^api\./, '');

async function askGh(host: string, given: Env): Promise<string> {
  const { execa } = await import('execa');
  // Only its saved login is wanted: in a codespace it would hand out GITHUB_TOKEN for any host.
  const env = Object.fromEntries(Object.entries(given).filter(([name]) => !TOKENS.includes(name)));
  const options = { env, extendEnv: false, stdin: 'ignore', timeout: 20_000, reject: false } as const;
  const { failed, stdout } = await execa('gh', ['auth', 'token', '--hostname', host], options);
  return failed ? '' : stdout.trim();
}
