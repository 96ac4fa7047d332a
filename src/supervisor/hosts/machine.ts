import type { Link } from '../../core/hosts/events.ts';
import { firstTry } from '../../hosts/first-try.ts';
import { type HostFacts, type LinkState, Unreachable } from '../../hosts/interface.ts';
import { remoteWorkplace } from '../../hosts/remote.ts';
import { sshReach } from '../../hosts/ssh.ts';
import { logTrouble } from '../../storage/log.ts';
import type { Base } from '../context.ts';
import { watchDevServers } from '../visits.ts';
import { greet } from './greet.ts';
import { keptOn, ownerFor } from './shared.ts';
import { type Greeter, machineSite, type Site } from './site.ts';
import { settleAt } from './whereabouts.ts';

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
    if (state.is === 'up') void greet(greeting(state), spell.signal);
  }

  const greeting = ({ platform }: HostFacts) => ({
    adopt: () =>
      Promise.all([
        greeter.adopt(remote, ({ host }) => host === name),
        watchDevServers({ store, workplace: remote }, greeter.changed),
      ]),
    onAdopted() {
      swept = remote.sweep(keptOn(store.run, name).map(({ key }) => key)).catch((error) => {
        if (!(error instanceof Unreachable)) logTrouble(`clearing up on ${name}`, error);
      });
      say({ state: 'up', platform });
    },
    onFailure: (why: string) => say({ state: 'down', why: `its panes cannot be adopted: ${why}` }),
  });

  const reach = sshReach(paths, name, ssh, settings.latest);
  const admit = ({ marks }: HostFacts) => settleAt(context, name, { marks, way: ssh });
  const remote = remoteWorkplace({ paths, name, reach, secrets, owner: ownerFor(context), admit, onLink });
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
