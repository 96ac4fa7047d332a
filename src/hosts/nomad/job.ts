import { EventEmitter, once } from 'node:events';
import { isSame } from '../../core/config-change.ts';
import { logTrouble } from '../../storage/log.ts';
import { type LinkState, type RemoteWorkplace, Unreachable } from '../interface.ts';
import { remoteWorkplace } from '../remote.ts';
import { clusterOf, runNomad } from './api.ts';
import type { Book, Entry } from './book.ts';
import type { JobState, PoolOptions } from './interface.ts';
import { execArgs, nomadReach } from './reach.ts';
import type { Standing } from './standing.ts';
import { MARK_TIDY } from './task.ts';

/** Every job takes a moment to start, and only one that takes longer is said to be pending. */
const STARTING_MS = 20_000;

export type Job = ReturnType<typeof followJob>;

/** One state for a job, out of what Nomad says and what its link does. `lookAgain` has Nomad asked. */
export function followJob(
  name: string,
  entry: Entry,
  book: Book,
  options: PoolOptions,
  lookAgain: () => void,
) {
  const changes = new EventEmitter().setMaxListeners(0);
  const since = performance.now();
  let standing: Standing | undefined;
  let state: JobState | undefined;
  let remote: RemoteWorkplace | undefined;
  let released: Promise<void> | undefined;

  function become(next: JobState): void {
    if (released || state?.is === 'gone' || isSame(state, next)) return;
    state = next;
    if (next.is === 'gone') void remote?.disconnect();
    options.onJob(name, next);
    changes.emit('change');
  }

  /** Of a link that is down, Nomad may know the better reason. */
  const linked = (link: LinkState): void =>
    become(link.is !== 'up' && standing?.is === 'away' ? { is: 'down', why: standing.why } : link);

  function connect(allocation: string): RemoteWorkplace {
    function onLink(link: LinkState): void {
      if (link.is === 'up') notePlace(link.root);
      if (link.is === 'down' && state?.is !== 'down') lookAgain();
      linked(link);
    }
    return remoteWorkplace({ ...options, reach: nomadReach(allocation, options.env), onLink });
  }

  function notePlace(root: string): void {
    const berth = root.match(`/pools/${book.id}/(\\w+)(/|$)`)?.[1];
    if (!berth || entry.place || standing?.is !== 'running') return;
    entry.place = { node: standing.allocation.NodeID, nodeName: standing.allocation.NodeName, berth };
    if (entry.unit !== undefined) book.places.set(entry.unit, entry.place);
    book.save();
  }

  function absent(): void {
    if (entry.cluster === clusterOf(options.env())) become({ is: 'gone', why: 'Nomad no longer has it' });
    else
      become({
        is: 'down',
        why: `it was submitted to ${entry.cluster}, and the NOMAD_ variables now lead elsewhere`,
      });
  }

  /** Leaves its berth fit for the next job. */
  async function tidy(workplace: RemoteWorkplace, allocation: string): Promise<void> {
    await workplace.sweep([]);
    for (const worktree of workplace.worktrees()) await workplace.abandon(worktree);
    await workplace.disconnect({ stop: true });
    await runNomad(options.env(), execArgs(allocation, MARK_TIDY));
  }

  async function letGo(isOver: boolean): Promise<void> {
    if (remote && entry.allocation && isOver && state?.is !== 'gone')
      await tidy(remote, entry.allocation).catch((error) => {
        if (!(error instanceof Unreachable)) logTrouble(`tidying up after the job ${entry.id}`, error);
      });
    await remote?.disconnect();
  }

  return {
    entry,
    state: () => state,
    standing: () => standing,
    remote: () => (state?.is === 'gone' ? null : (remote ?? null)),

    see(seen: Standing): void {
      if (released || state?.is === 'gone') return;
      standing = seen;
      entry.accepted ||= seen.is !== 'absent';
      if (seen.is === 'running' && !entry.allocation) {
        entry.allocation = seen.allocation.ID;
        book.save();
      }
      if (seen.is === 'absent') absent();
      else if (seen.is === 'gone' || seen.is === 'pending') become({ is: seen.is, why: seen.why });
      else if (seen.is === 'starting' && performance.now() - since > STARTING_MS)
        become({ is: 'pending', why: seen.why });
      else if (!entry.allocation) linked({ is: 'connecting' });
      else {
        remote ??= connect(entry.allocation);
        linked(remote.link());
      }
    },

    /** Waits until `holds` says so. Throws if the job is let go of first. */
    async until(holds: () => boolean, signal: AbortSignal): Promise<void> {
      while (!holds()) {
        if (released) throw new Unreachable(options.name, 'its job was ended');
        await once(changes, 'change', { signal });
      }
    },

    /** With `isOver`, all that it holds is thrown away. Otherwise it works on. */
    release(isOver: boolean): Promise<void> {
      released ??= Promise.resolve().then(() => letGo(isOver));
      changes.emit('change');
      return released;
    },
  };
}
