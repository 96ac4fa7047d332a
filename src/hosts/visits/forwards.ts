import { serially } from '../../core/serially.ts';
import type { DevView } from '../../core/view/types.ts';
import { logTrouble } from '../../storage/log.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { findLocalAddresses } from '../../workplace/dev-address.ts';
import type { UnitRef } from '../../workplace/visiting.ts';
import type { Link } from '../link/link.ts';
import { type Forward, openForward } from './forward.ts';

const MOST_SERVERS = 200;

export type Forwards = ReturnType<typeof forwardDevServers>;

/** Gives each of a host's dev servers an address on this machine. It stays while the link is down. */
export function forwardDevServers(link: Link, paths: FleetPaths, host: string) {
  const forwards = new Map<string, Forward>();
  let servers = new Map<string, DevView>();
  let isClosed = false;
  let arePortsKept = false;
  const nameOf = ({ home, unit }: UnitRef): string => `${host} ${home} ${unit}`;
  const addressOf = (name: string) => findLocalAddresses(servers.get(name)?.address ?? '')[0];
  const inTurn = (work: () => Promise<void>) => serially(`forwards of ${host}`, work);

  async function follow(name: string): Promise<void> {
    if (!addressOf(name)) {
      forwards.get(name)?.close({ forgotten: !arePortsKept });
      forwards.delete(name);
    } else if (!forwards.has(name))
      forwards.set(name, await openForward(link, paths, name, () => Number(addressOf(name)?.port)));
  }

  const followAll = (next: (UnitRef & { view: DevView })[]): Promise<void> =>
    inTurn(async () => {
      servers = new Map(isClosed ? [] : next.slice(0, MOST_SERVERS).map((it) => [nameOf(it), it.view]));
      for (const name of new Set([...forwards.keys(), ...servers.keys()]))
        await follow(name).catch((error) => logTrouble(`forwarding a port to ${host}`, error));
    });

  return {
    follow: followAll,
    settled: (): Promise<void> => inTurn(async () => {}),
    of(worktree: UnitRef): DevView | undefined {
      const name = nameOf(worktree);
      const [view, there, here] = [servers.get(name), addressOf(name), forwards.get(name)];
      const url = there && here && there.url.replace('[::1]', 'localhost').replace(/:\d+/, `:${here.port}`);
      return view && { ...view, address: url ?? null };
    },
    /** Servers that run on keep their ports for the next supervisor. */
    close(areStopped = false): Promise<void> {
      [isClosed, arePortsKept] = [true, !areStopped];
      return followAll([]);
    },
  };
}
