import type { Attempt } from '../../core/state.ts';
import type { RemoteWorkplace } from '../../hosts/interface.ts';
import type { JobWish } from '../../hosts/nomad/interface.ts';
import type { Workplace } from '../../workplace/interface.ts';

/**
 * Where the work of one host is done. A machine has one workplace for all of it. A pool has one for each job, which
 * is an attempt or a run of the checks.
 */
export type Site = {
  /** The workplace that keeps worktrees from one attempt to the next. A pool has none. */
  lasting: Workplace | null;
  /** Settles once the rules have heard how the first try to reach it went. */
  tried: Promise<unknown>;
  start(job: string, wish: JobWish): Promise<Workplace>;
  /** `null` where a pool has no such job running. */
  find(job: string): Promise<Workplace | null>;
  /** As `find`, but it also opens what a lost job has left. */
  recover(job: string, signal: AbortSignal): Promise<Workplace | null>;
  /** Whatever a pool's job holds goes with it. */
  end(job: string): Promise<void>;
  /** Lets go of it. Panes work on, unless it is told to `stop`. */
  close(options?: { stop?: boolean }): Promise<void>;
};

export type Sites = {
  /** With no host, this machine's. Throws `Unreachable` if no link to it is open. */
  of(host: string | undefined): Site;
  find(host: string | undefined): Site | undefined;
  /** Until it settles, a host may be down only on the word of an earlier supervisor. */
  tried(): Promise<void>;
};

/** What is to be done when a link has come up, or anything of it has changed. */
export type Greeter = {
  /** Takes over what a workplace has of these attempts, and hears all that they reported meanwhile. */
  adopt(workplace: Workplace, isThere: (attempt: Attempt) => boolean): Promise<void>;
  changed(): void;
};

export const jobOf = (run: string, key: string): string => `${run}/${key}`;

export const isRemote = (workplace: Workplace): workplace is RemoteWorkplace => 'link' in workplace;

/** `swept` settles once the checks of an earlier supervisor or link are cleared away, whose names a new one may take. */
export const machineSite = (
  workplace: Workplace,
  { swept, tried, close }: Pick<Site, 'tried' | 'close'> & { swept(): Promise<unknown> },
): Site => ({
  tried,
  lasting: workplace,
  async start(_, { check }) {
    if (check) await swept();
    return workplace;
  },
  find: async () => workplace,
  recover: async () => workplace,
  end: async () => {},
  close,
});
