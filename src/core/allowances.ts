import type { Config } from './config.ts';
import type { Refusal } from './reports.ts';
import { sandboxAsked } from './sandbox/asked.ts';
import type { Adjustments } from './sandbox/settings.ts';
export const isSameRefusal = (a: Refusal, b: Refusal): boolean => a.what === b.what && a.name === b.name;

const VERBS: Record<Refusal['what'], string> = {
  host: 'reach',
  write: 'write',
  read: 'read',
  command: 'run',
};

/** `reach example.com`, `run make deploy`. */
export const describeRefusal = ({ what, name }: Refusal): string =>
  `${VERBS[what]} ${name}${isSweeping({ what, name }) ? ' and all that is in it, shell start-up files too' : ''}`;

/** What a file at the top of the home takes. It has to be granted by name, and not by a bare yes. */
export const isSweeping = ({ what, name }: Refusal): boolean => what === 'write' && ['~', '/'].includes(name);

/** The list of the config that would allow it. */
export const listFor = ({ what }: Refusal): ['allow'] | ['sandbox', keyof Adjustments] =>
  what === 'command' ? ['allow'] : ['sandbox', what === 'host' ? 'hosts' : what];

/** The config as it stands for a unit, with what a person has allowed it. */
export function withAllowed(config: Config, allowed: Refusal[]): Config {
  if (allowed.length === 0) return config;
  const names = (what: Refusal['what']) => allowed.flatMap((each) => (each.what === what ? each.name : []));
  const widen = (asked: Config['sandbox']): Config['sandbox'] => {
    const lists = sandboxAsked(asked);
    return lists
      ? {
          hide: lists.hide,
          hosts: [...lists.hosts, ...names('host')],
          write: [...lists.write, ...names('write')],
          read: [...lists.read, ...names('read')],
        }
      : asked;
  };
  // An agent may have a sandbox where the run has none.
  const agents = Object.entries(config.agents).map(([name, entry]) => [
    name,
    config.sandbox || !entry.sandbox ? entry : { ...entry, sandbox: widen(entry.sandbox) },
  ]);
  return {
    ...config,
    allow: [...config.allow, ...names('command')],
    sandbox: widen(config.sandbox),
    agents: Object.fromEntries(agents),
  };
}
