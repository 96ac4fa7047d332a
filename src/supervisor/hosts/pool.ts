import type { Link } from '../../core/hosts/events.ts';
import { UNHEARD } from '../../core/hosts/lookup.ts';
import type { NomadSettings } from '../../core/hosts/nomad-settings.ts';
import type { Attempt } from '../../core/state.ts';
import { firstTry } from '../../hosts/first-try.ts';
import { Unreachable } from '../../hosts/interface.ts';
import type { JobState, PoolState } from '../../hosts/nomad/interface.ts';
import { nomadPool } from '../../hosts/nomad/pool.ts';
import { logTrouble } from '../../storage/log.ts';
import type { Base } from '../context.ts';
import { greet } from './greet.ts';
import { keptOn, ownerFor } from './shared.ts';
import { type Greeter, jobOf, type Site } from './site.ts';
import { IN_NOMAD, settleAt } from './whereabouts.ts';

/** A Nomad pool. The host is up while Nomad answers, and each attempt has a link of its own. */
export function openPool(
  context: Base,
  greeter: Greeter,
  { name, nomad, secrets }: { name: string; nomad: NomadSettings; secrets: boolean },
): Site {
  settleAt(context, name, IN_NOMAD);
  const { paths, settings, store } = context;
  const spells = new Map<string, AbortController>();
  let isClosed = false;
  let isKnown = false;
  const attempts = () => [...store.run.live.values()].filter(({ host }) => host === name);
  const kept = () => keptOn(store.run, name).map(({ run, key }) => jobOf(run, key));
  const { tried, heard } = firstTry();
  const unheard = new Set(attempts().map(({ key }) => key));
  const complain = (error: unknown) =>
    error instanceof Unreachable || logTrouble(`ending jobs of ${name}`, error);

  function say({ key }: Attempt, link: Link | { state: 'gone'; why: string }): void {
    store.insist({ type: 'link-seen', attempt: key, link });
    unheard.delete(key);
    if (isKnown && unheard.size === 0) heard();
  }

  function onPool(state: PoolState): void {
    if (isClosed) return;
    if (state.is === 'up' && !isKnown) settleUnheard();
    const link: Link = state.is === 'up' ? { state: 'up' } : { state: 'down', why: state.why };
    store.insist({ type: 'host-seen', host: name, link });
    if (state.is === 'down' || unheard.size === 0) heard();
  }

  /** An attempt of which Nomad knows nothing is still to be launched, or lacks only the record of its closure. */
  function settleUnheard(): void {
    isKnown = true;
    for (const attempt of attempts().filter(({ key }) => !spells.has(key)))
      say(attempt, attempt.pane && !attempt.end ? { state: 'gone', why: 'it has no job' } : { state: 'up' });
    pool.sweep(kept()).catch(complain);
  }

  function onJob(job: string, state: JobState): void {
    const attempt = attempts().find(({ key }) => jobOf(store.run.id, key) === job);
    if (!attempt || isClosed) return;
    const spell = new AbortController();
    spells.get(attempt.key)?.abort();
    spells.set(attempt.key, spell);
    if (state.is === 'connecting') return;
    if (state.is !== 'up') say(attempt, { state: state.is, why: state.why });
    // Its launch is waiting for this very link, and an adoption would end its setup.
    else if (!attempt.link || ['up', 'pending'].includes(attempt.link.state)) say(attempt, { state: 'up' });
    else void greet(greeting(attempt, job), spell.signal);
  }

  const greeting = (attempt: Attempt, job: string) => ({
    async adopt() {
      const remote = await pool.find(job);
      if (remote) await greeter.adopt(remote, ({ key }) => key === attempt.key);
    },
    onAdopted: () => say(attempt, { state: 'up' }),
    onFailure: (why: string) => say(attempt, { state: 'down', why: `its pane cannot be adopted: ${why}` }),
  });

  for (const attempt of unheard) store.insist({ type: 'link-seen', attempt, link: UNHEARD });
  const pool = nomadPool({
    paths,
    name,
    secrets,
    owner: ownerFor(context),
    settings: () => settings.config().hosts?.[name]?.nomad ?? nomad,
    env: settings.latest,
    onPool,
    onJob,
  });
  store.onEntry(({ events }) => {
    for (const event of events) {
      if (event.type !== 'attempt/closed') continue;
      spells.delete(event.attempt);
      if (unheard.delete(event.attempt) && unheard.size === 0) heard();
    }
  });

  return {
    lasting: null,
    tried,
    start: pool.start,
    find: pool.find,
    recover: pool.recover,
    end: pool.end,
    async close({ stop = false } = {}) {
      isClosed = true;
      heard();
      for (const spell of spells.values()) spell.abort();
      if (stop) await pool.sweep(kept()).catch(complain);
      await pool.close();
    },
  };
}
