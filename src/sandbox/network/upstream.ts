import type { RequestOptions } from 'node:http';
import { unescape as decode } from 'node:querystring';
import { isLoopback } from '../../core/sandbox/hosts.ts';
import type { Env } from '../../core/words.ts';

/** The proxy through which the user's environment reaches a host, if it names one. */
export function upstreamFor(host: string, scheme: 'http' | 'https', env: Env) {
  const setting = (name: string) => env[name] || env[name.toUpperCase()] || '';
  const given = setting(`${scheme}_proxy`) || setting('all_proxy');
  const address = given.includes('://') ? given : `http://${given}`;
  const isExempt = setting('no_proxy')
    .split(/[\s,]+/)
    .some((entry) => entry === '*' || `.${host}`.endsWith(`.${entry.replace(/^\*?\.|:\d+$/g, '')}`));
  if (isExempt || isLoopback(host) || !/^https?:/.test(address) || !URL.canParse(address)) return null;

  const { origin, protocol, username, password } = new URL(address);
  const login = Buffer.from(decode(`${username}:${password}`)).toString('base64');
  return {
    headers: username ? { 'proxy-authorization': `Basic ${login}` } : {},
    request: async (options: RequestOptions) =>
      (protocol === 'https:' ? await import('node:https') : await import('node:http')).request(
        origin,
        options,
      ),
  };
}
