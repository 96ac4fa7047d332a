import { defaultBuilder } from '../agents/resolve.ts';
import { watchConfig } from '../config/watch.ts';
import { type Config, configSchema } from '../core/config.ts';
import { pin } from '../core/pin.ts';
import { badInput } from '../core/problem.ts';
import type { Policy } from '../core/records.ts';
import type { Env } from '../core/words.ts';
import type { Tmux } from '../panes/connection.ts';
import { recall, remember } from '../panes/memory.ts';
import { logTrouble } from '../storage/log.ts';

/** The config in force and the clients' environments. tmux's memory keeps them over a crash; no disk does. */
export type Settings = {
  /** The last good config. Throws while there has been none. */
  config(): Config;
  hasConfig(): boolean;
  /** What is wrong with panefleet.json as it is saved now. */
  problem(): string | null;
  policy(): Policy;
  /** The environment of the client that asked for this unit's work; with no unit, for the run's. */
  env(unit?: string | null): Env;
  /** That of the latest client, which is where a renewed GitHub token comes from. */
  latest(): Env;
  /** Notes a client's environment, and what it asked for. */
  adopt(env: Env, asked: { units?: string[]; autopilot?: boolean }): void;
  forget(unit: string): void;
  /** Resolves once no save of the config looks half done. */
  settled(): Promise<void>;
  /** For a new run, a config that is gone means the defaults. */
  startAfresh(): void;
  close(): Promise<void>;
};

type Kept = { config: Config | null; wasSaved: boolean; latest: Env; autopilot: Env | null };

export async function openSettings(root: string, tmux: Tmux, onChange: () => void): Promise<Settings> {
  const kept = ((await recall(tmux)) as Kept | undefined) ?? {
    config: null,
    wasSaved: false,
    latest: process.env as Env,
    autopilot: null,
  };
  // An earlier build may have left it, without the keys that this one has added.
  kept.config &&= configSchema.safeParse(kept.config).data ?? null;
  const asked = new Map<string, Env>();
  let stored = '';

  function keep(change: Partial<Kept>): void {
    const text = JSON.stringify(Object.assign(kept, change));
    if (text !== stored) remember(tmux, kept).catch((error) => logTrouble('keeping the environment', error));
    stored = text;
  }

  function problem(): string | null {
    const reading = watcher.refresh();
    if ('problem' in reading) return reading.problem;
    // A stash or a switch of branch can take the file away, and its checks must not go with it.
    if (!reading.isSaved && kept.wasSaved)
      return 'panefleet.json is gone; for the defaults, save one that holds {}.';
    if (reading.config !== kept.config) keep({ config: reading.config, wasSaved: reading.isSaved });
    return null;
  }

  function config(): Config {
    const why = problem();
    if (kept.config) return kept.config;
    throw badInput(why ?? 'panefleet.json cannot be read.');
  }

  const env = (unit?: string | null): Env => asked.get(unit ?? '') ?? kept.autopilot ?? kept.latest;
  // Deferred, because a refresh in the middle of a decision reports a change too.
  const watcher = watchConfig(root, () => setImmediate(onChange));

  return {
    config,
    problem,
    env,
    latest: () => kept.latest,
    hasConfig: () => kept.config !== null || problem() === null,
    policy() {
      const { reviewers, triage, autoMerge, limits, github, builder, triager, setup, checks } = config();
      return {
        reviewers,
        triage,
        autoMerge,
        limits,
        github,
        builder: builder ?? defaultBuilder(env().PATH),
        triager: triager ?? null,
        checks: checks.length > 0 ? pin(JSON.stringify([setup, checks])) : null,
      };
    },
    adopt(latest, { units = [], autopilot }) {
      for (const unit of units) asked.set(unit, latest);
      keep(autopilot === undefined ? { latest } : { latest, autopilot: autopilot ? latest : null });
    },
    settled: watcher.settled,
    startAfresh: () => keep({ wasSaved: false }),
    forget: (unit) => void asked.delete(unit),
    close: () => watcher.close(),
  };
}
