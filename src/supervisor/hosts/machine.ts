import { setTimeout as sleep } from 'node:timers/promises';
import type { Link } from '../../core/hosts/events.ts';
import { messageOf } from '../../core/problem.ts';
import { type LinkState, Unreachable } from '../../hosts/interface.ts';
import { remoteWorkplace } from '../../hosts/remote.ts';
import { sshReach } from '../../hosts/ssh.ts';
import { logTrouble } from '../../storage/log.ts';
import type { Base } from '../context.ts';
import { watchDevServers } from '../visits.ts';
import { firstTry, keptOn, ownerFor } from './shared.ts';
import { type Greeter, machineSite, type Site } from './site.ts';

const AGAIN_MS = 5000;

/** A host that is reached by SSH. The rules hear that it is up only once its panes are adopted. */
export function openMachine(
  context: Base,
  greeter: Greeter,
  { name, ssh, secrets }: { name: string; ssh: string | string[]; secrets: boolean },
): Site {
  const { paths, settings, store } = context;
  let spell = new AbortController();
  let isClosed = false;
  let swept: Promise<unknown> = Promise.resolve();
  const { tried, heard } = firstTry();

  function say(link: Link): void {
    store.insist({ type: 'host-seen', host: name, link });
    heard();
  }

  function onLink(state: LinkState): void {
    spell.abort();
    spell = new AbortController();
    if (isClosed) return;
    if (state.is === 'down') say({ state: 'down', why: state.why });
    if (state.is === 'up') greet(state.platform, spell.signal).catch(() => {});
  }

  async function greet(platform: string, signal: AbortSignal): Promise<void> {
    try {
      await Promise.all([
        greeter.adopt(remote, ({ host }) => host === name),
        watchDevServers({ store, workplace: remote }, greeter.changed),
      ]);
      signal.throwIfAborted();
      swept = remote.sweep(keptOn(store.run, name).map(({ key }) => key)).catch((error) => {
        if (!(error instanceof Unreachable)) logTrouble(`clearing up on ${name}`, error);
      });
      say({ state: 'up', platform });
    } catch (error) {
      signal.throwIfAborted();
      say({ state: 'down', why: `its panes cannot be adopted: ${messageOf(error)}` });
      await sleep(AGAIN_MS, undefined, { signal });
      return greet(platform, signal);
    }
  }

  const reach = sshReach(paths, name, ssh, settings.latest);
  const remote = remoteWorkplace({ paths, name, reach, secrets, owner: ownerFor(context), onLink });
  return machineSite(remote, {
    tried,
    swept: () => swept,
    close(options) {
      isClosed = true;
      spell.abort();
      heard();
      return remote.disconnect(options);
    },
  });
}
