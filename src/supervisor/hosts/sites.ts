import { setTimeout as sleep } from 'node:timers/promises';
import { UNHEARD } from '../../core/hosts/lookup.ts';
import { LOCAL } from '../../core/hosts/names.ts';
import type { HostSettings } from '../../core/hosts/settings.ts';
import { messageOf } from '../../core/problem.ts';
import { serially } from '../../core/serially.ts';
import { Unreachable } from '../../hosts/interface.ts';
import { logTrouble } from '../../storage/log.ts';
import type { Base } from '../context.ts';
import { keptOn } from './shared.ts';
import { type Greeter, machineSite, type Site } from './site.ts';

/** A little over ssh's own wait. A host that takes longer hangs, or is still being installed on. */
const FIRST_TRY_MS = 20_000;

/** The site of each host of the config in force. What the journal says of a link is not believed until it is heard again. */
export function holdSites(context: Base) {
  const { settings, store, workplace } = context;
  const here = machineSite(workplace, { swept: nothing, tried: nothing(), close: nothing });
  const sites = new Map<string, Site>();
  /** By host, the settings that its site was asked for with. */
  const asked = new Map<string, string>();
  const changes = new Set<Promise<void>>();
  let greeter: Greeter | undefined;

  const unheard = (host: string) => store.insist({ type: 'host-seen', host, link: UNHEARD });
  const down = (host: string, why: string) =>
    store.insist({ type: 'host-seen', host, link: { state: 'down', why } });
  for (const host of [...store.run.hosts.links.keys()]) unheard(host);

  /** Opens and closes sites as the config has changed. */
  function follow(): void {
    if (!greeter) return;
    if (!settings.hasConfig()) {
      for (const host of [...store.run.hosts.links.keys()]) down(host, 'panefleet.json cannot be read');
      return;
    }
    const { [LOCAL]: _, ...wanted } = settings.config().hosts ?? {};
    for (const name of new Set([...asked.keys(), ...Object.keys(wanted)])) {
      const host = wanted[name];
      const way = host && JSON.stringify([host.ssh, Boolean(host.nomad), Boolean(host.secrets)]);
      if (way === asked.get(name)) continue;
      if (way) asked.set(name, way);
      else asked.delete(name);
      const heard = greeter;
      change(name, { stop: !host && keptOn(store.run, name).length === 0 }, async () => {
        if (host) sites.set(name, await open(context, heard, name, host));
      });
    }
  }

  function change(name: string, closing: { stop: boolean }, reopen: () => Promise<void>): void {
    const done = serially(`site ${name}`, async () => {
      const closed = sites.get(name)?.close(closing);
      if (sites.delete(name) && greeter) unheard(name);
      await closed?.catch((error) => logTrouble(`leaving ${name}`, error));
      await reopen().catch((error) => down(name, messageOf(error)));
    }).finally(() => changes.delete(done));
    changes.add(done);
  }

  const find = (host: string | undefined): Site | undefined =>
    host === undefined || host === LOCAL ? here : sites.get(host);

  return {
    follow,
    find,
    async tried(): Promise<void> {
      await Promise.all(changes);
      const all = Promise.all([...sites.values()].map(({ tried }) => tried));
      await Promise.race([all, sleep(FIRST_TRY_MS, null, { ref: false })]);
    },
    begin(given: Greeter): void {
      greeter = given;
      follow();
    },
    of(host: string | undefined): Site {
      const site = find(host);
      if (!site) throw new Unreachable(host ?? LOCAL, 'no link to it is open');
      return site;
    },
    /** With `stop`, all that runs is ended on the hosts that can be reached. */
    async close({ stop = false } = {}): Promise<void> {
      greeter = undefined;
      for (const name of asked.keys()) change(name, { stop }, nothing);
      asked.clear();
      await Promise.all(changes);
    },
  };
}

const nothing = async (): Promise<void> => {};

/** A fleet with no hosts loads none of this. */
async function open(
  context: Base,
  greeter: Greeter,
  name: string,
  { ssh = name, nomad, secrets = false }: HostSettings,
): Promise<Site> {
  return nomad
    ? (await import('./pool.ts')).openPool(context, greeter, { name, nomad, secrets })
    : (await import('./machine.ts')).openMachine(context, greeter, { name, ssh, secrets });
}
