import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import { isLoopback, localServers, splitHost } from '../../core/sandbox/hosts.ts';
import { type Access, accessTo, type PathRule, type Policy, pathsWith } from '../../core/sandbox/policy.ts';
import { shellQuote } from '../../core/text.ts';
import type { Env } from '../../core/words.ts';
import { pathsIn } from '../../files/if-there.ts';
import { isFolder } from '../../git/layout.ts';
import type { LaunchRequest } from '../adapter.ts';
import { writeSettings } from '../settings.ts';

const WORDS: Record<Access, string> = { write: 'write', read: 'read', hide: 'deny' };
/**
 * Unless a rule names them, it makes these in each folder that it may write, and leaves them when it is closed.
 * Only in the checkout do they guard anything.
 */
const GUARDED = ['.git', '.codex', '.agents', '.aws'];

/** The policy as a permission profile of Codex, in `-c` overrides. `roots` are the user's own writable ones. */
export function codexProfile({ rules, hosts }: Policy, checkout: string, roots: string[]): string[] {
  const filesystem = inlineTable([
    [':root', 'read'],
    ...roots.map((path) => [path, 'write']),
    ...pathsWith(rules, 'write')
      .filter((path) => path !== checkout && isFolder(path))
      .flatMap((folder) => GUARDED.map((name) => join(folder, name)))
      .filter((path) => !existsSync(path))
      .map((path) => [path, 'write']),
    ...rules.flatMap((rule) => spelledOut(rule, rules)).map(({ path, access }) => [path, WORDS[access]]),
  ]);
  // It knows no ports, so to list this machine would open every server on it.
  const names = (hosts ?? []).map((host) => splitHost(host).name).filter((name) => !isLoopback(name));
  const network = [
    'enabled=true',
    `domains=${inlineTable(names.map((name) => [name, 'allow']))}`,
    // For a test's own servers and a mirror at a private address, then for ssh-agent, gpg-agent and Docker.
    'allow_local_binding=true',
    'dangerously_allow_all_unix_sockets=true',
  ];
  return [
    'default_permissions="panefleet"',
    `permissions.panefleet={filesystem=${filesystem},network={${network}}}`,
    // Without its proxy, `enabled` would open the whole network.
    'features.network_proxy=true',
    // What the profile forbids is refused, as with the other agents. The user's own `args` come later, and win.
    'approval_policy="never"',
  ];
}

/** It shows nothing read-only inside a hidden folder, so such a folder is hidden entry by entry. */
function spelledOut(rule: PathRule, rules: PathRule[]): PathRule[] {
  const shown = pathsWith(rules, 'read').filter((path) => accessTo(rules, dirname(path)) === 'hide');
  const hiddenIn = (path: string): string[] => {
    if (accessTo(rules, path) !== 'hide') return [];
    return shown.some((inner) => isWithin(inner, path)) ? pathsIn(path).flatMap(hiddenIn) : [path];
  };
  if (rule.access !== 'hide') return [rule];
  return [{ ...rule, access: 'read' }, ...hiddenIn(rule.path).map((path) => ({ ...rule, path }))];
}

const inlineTable = (entries: string[][]): string =>
  `{${Object.entries(Object.fromEntries(entries))
    .map((pair) => pair.map((text) => JSON.stringify(text)).join('='))
    .join(',')}}`;

/**
 * On Linux each of its commands gets a loopback of its own. For each listed server of this machine, one socat
 * outside and one that bash starts inside meet at a socket file. `entry` goes before Codex's command line.
 */
export function bridgeLocalServers(
  { folder, env }: LaunchRequest,
  { hosts }: Policy,
): { entry: string[]; env: Env } {
  const servers = process.platform === 'linux' ? localServers(hosts ?? []) : [];
  if (servers.length === 0) return { entry: [], env: {} };
  // A socket's path must be short, so it is a relative one.
  const socat = (from: string, to: string) =>
    `(cd ${shellQuote(folder.agent)} && socat -t 60 ${from},fork ${to} </dev/null >/dev/null 2>&1 &)`;
  const outside = servers.map(({ name, port }) =>
    socat(`UNIX-LISTEN:${port}.sock,unlink-early`, `TCP:${name}:${port}`),
  );
  const inside = servers.flatMap(({ name, port }) => [
    socat(`TCP4-LISTEN:${port},bind=${name}`, `UNIX-CONNECT:${port}.sock`),
    `for _ in {1..200}; do grep -qi ':${port.toString(16).padStart(4, '0')} 0*:0000 0A' /proc/net/tcp && break; sleep 0.005; done`,
  ]);
  const preamble = [
    ...(env.BASH_ENV ? [`. ${shellQuote(env.BASH_ENV)}`] : []),
    'if [ -n "$CODEX_NETWORK_PROXY_ACTIVE" ] && [ -z "$PANEFLEET_BRIDGED" ]; then',
    'export PANEFLEET_BRIDGED=1',
    ...inside,
    'fi\n',
  ];
  return {
    entry: ['/bin/sh', '-c', [...outside, 'exec "$@"'].join('\n'), 'sh'],
    env: { BASH_ENV: writeSettings(folder, 'bridges.sh', preamble.join('\n')) },
  };
}
