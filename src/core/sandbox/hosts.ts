import type { Refusal } from '../reports.ts';

/** An entry is a name, or `*.name` for all beneath it. Without a `:port` it stands for every port. */
export function splitHost(entry: string): { name: string; port: number | null } {
  const [name = '', port] = entry.toLowerCase().split(':');
  return { name, port: port ? Number(port) : null };
}

export const isLoopback = (name: string): boolean => /^(localhost|127(\.\d+){3})$/.test(name);

function mayReach(hosts: string[], wanted: string, wantedPort: number): boolean {
  const host = wanted.toLowerCase().replace(/\.$/, '');
  return hosts
    .map(splitHost)
    .filter(({ port }) => port === null || port === wantedPort)
    .some(({ name }) => (name.startsWith('*.') ? host.endsWith(name.slice(1)) : host === name));
}

/** What the list lacks for that address, if anything. */
export function hostRefusal(hosts: string[], { hostname, port: given, protocol }: URL): Refusal | null {
  const port = Number(given || (protocol === 'https:' ? 443 : 80));
  if (mayReach(hosts, hostname, port)) return null;
  const isUsual = [80, 443].includes(port) && !isLoopback(hostname);
  return { what: 'host', name: `${hostname.replace(/\.$/, '')}${isUsual ? '' : `:${port}`}` };
}

/** The entries for the web addresses in a text. They keep no password that an address holds. */
export function hostsIn(text: string): string[] {
  const addresses = text.matchAll(/\b(https?):\/\/(?:[^\s/@"']*@)?([\w-]+(?:\.[\w-]+)*)(?::(\d+))?/g);
  const entries = [...addresses].map(([, scheme, name = '', given]) => {
    const port = given ?? (isLoopback(name) && (scheme === 'http' ? 80 : 443));
    return port ? `${name}:${port}` : name;
  });
  return [...new Set(entries)];
}

const DATABASE_PORTS = {
  postgres: 5432,
  mysql: 3306,
  mariadb: 3306,
  redis: 6379,
  mongodb: 27017,
  amqp: 5672,
};

/** The entries for the databases of this machine whose addresses a text holds. */
export const localDatabasesIn = (text: string): string[] =>
  Object.entries(DATABASE_PORTS).flatMap(([scheme, usual]) => {
    const address = new RegExp(
      `\\b${scheme}[\\w+]*://(?:[^\\s/@]*@)?(localhost|127\\.0\\.0\\.1)(?::(\\d+))?(?![\\w.-])`,
      'g',
    );
    return [...text.matchAll(address)].map(([, name, port]) => `${name}:${port ?? usual}`);
  });

/** The listed servers of this machine, which programs call with no proxy. */
export const localServers = (hosts: string[]): { name: string; port: number }[] =>
  hosts.map(splitHost).flatMap(({ name, port }) => (port && isLoopback(name) ? [{ name, port }] : []));
