import type { NomadSettings } from '../../core/hosts/nomad-settings.ts';
import type { Env } from '../../core/words.ts';
import type { LinkState, RemoteOptions, RemoteWorkplace } from '../interface.ts';

/** It is `gone` only on Nomad's word, and for good. A job on a node that Nomad cannot reach is `down`. */
export type JobState = LinkState | { is: 'pending'; why: string } | { is: 'gone'; why: string };

/** Whether Nomad answers. */
export type PoolState = { is: 'up' } | { is: 'down'; why: string };

export type PoolOptions = Omit<RemoteOptions, 'reach' | 'onLink'> & {
  settings(): NomadSettings;
  /** The person's environment, which has `nomad` on its PATH and the `NOMAD_` variables. */
  env(): Env;
  onPool(state: PoolState): void;
  onJob(name: string, state: JobState): void;
};

/** `unit` is given for a builder: its job prefers the place of that unit's last. A `check` does not wait for a lost supervisor. */
export type JobWish = { signal: AbortSignal; unit?: string; check?: boolean };

/** Jobs by name, each with a workplace of its own. Whatever Nomad cannot be asked throws `Unreachable`. */
export type Pool = {
  /** Submits the job unless it exists, and waits until its link is up. Called off or not, it is still to be ended. */
  start(name: string, wish: JobWish): Promise<RemoteWorkplace>;
  /** The workplace of a job that was started, by an earlier supervisor too. `null` if there is none, or it is pending or gone. */
  find(name: string): Promise<RemoteWorkplace | null>;
  /** As `find`. For a job that is gone from a node that is not, a new job opens what it left there. */
  recover(name: string, signal: AbortSignal): Promise<RemoteWorkplace | null>;
  /** Stops the job, and waits until it has stopped. Whatever it holds must have been brought home. */
  end(name: string): Promise<void>;
  /** For a new supervisor: ends the jobs that an earlier one started, but for these. With none, at the end of a run, all. */
  sweep(live: string[]): Promise<void>;
  /** Lets go. Jobs work on. */
  close(): Promise<void>;
};
