import { defaultBuilder } from '../agents/resolve.ts';
import { linesText } from '../core/check-lines.ts';
import { hostsPolicy } from '../core/hosts/settings.ts';
import { pin } from '../core/pin.ts';
import type { Policy } from '../core/records.ts';
import type { Env } from '../core/words.ts';
import type { Tmux } from '../panes/connection.ts';
import { recall, remember } from '../panes/memory.ts';
import { knownSecrets, learn, learnCopies, learnEnvironment } from '../secrets/known.ts';
import { logTrouble } from '../storage/log.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { type ChosenConfig, holdConfig } from './chosen-config.ts';

/** The config in force, and the clients' environments. tmux's memory keeps those over a crash; no disk does. */
export type Settings = ChosenConfig & {
  policy(): Policy;
  /** The environment of the client that asked for this unit's work; with no unit, for the run's. */
  env(unit?: string | null): Env;
  /** That of the latest client, which is where a renewed GitHub token comes from. */
  latest(): Env;
  /** Notes a client's environment, and what it asked for. */
  adopt(env: Env, asked: { units?: string[]; autopilot?: boolean }): void;
  forget(unit: string): void;
  /** Reads the secrets of the `copy` files, so that they are masked. */
  learnSecrets(root: string, copy: string[]): void;
};

type Kept = { latest: Env; autopilot: Env | null; secrets?: string[] };

export async function openSettings(paths: FleetPaths, tmux: Tmux, onChange: () => void): Promise<Settings> {
  const kept = ((await recall(tmux)) as Kept | undefined) ?? { latest: process.env as Env, autopilot: null };
  learn(kept.secrets ?? []);
  learnEnvironment(kept.latest);
  const chosen = holdConfig(paths, () => kept.latest, onChange);
  const asked = new Map<string, Env>();
  let stored = '';

  function keep(change: Partial<Kept>): void {
    // A pane outlives the supervisor, and may hold the secrets of any earlier client.
    const text = JSON.stringify(Object.assign(kept, change, { secrets: knownSecrets() }));
    if (text !== stored) remember(tmux, kept).catch((error) => logTrouble('keeping the environment', error));
    stored = text;
  }

  const env = (unit?: string | null): Env => asked.get(unit ?? '') ?? kept.autopilot ?? kept.latest;

  return {
    ...chosen,
    env,
    latest: () => kept.latest,
    policy() {
      // An entry with variables of its own may be another login.
      const agents = Object.entries(chosen.config().agents).flatMap(([name, { use, env, fallback }]) =>
        use || fallback
          ? [[name, { account: env ? name : (use ?? name), ...(fallback && { fallback }) }] as const]
          : [],
      );

      const config = chosen.config();
      const hosts = hostsPolicy(config.hosts);
      const { reviewers, triage, autoMerge, limits, github, builder, triager, checks, protect } = config;

      return {
        reviewers,
        triage,
        autoMerge,
        limits,
        github: config.history ? { ...github, mergeMethod: github.mergeMethod ?? config.history } : github,
        ...(config.branch && { branch: config.branch }),
        builder: builder ?? defaultBuilder(env().PATH),
        triager: triager ?? null,
        ...(config.planner && { planner: config.planner }),
        checks: checks.length > 0 ? pin(linesText(config)) : null,
        ...(protect.length > 0 && { protect }),
        ...(hosts && { hosts }),
        ...(agents.length > 0 && { agents: Object.fromEntries(agents) }),
      };
    },
    adopt(latest, { units = [], autopilot }) {
      learnEnvironment(latest);
      for (const unit of units) asked.set(unit, latest);
      keep(autopilot === undefined ? { latest } : { latest, autopilot: autopilot ? latest : null });
    },
    learnSecrets(root, copy) {
      if (copy.length === 0) return;
      learnCopies(root, copy);
      keep({});
    },
    forget: (unit) => void asked.delete(unit),
  };
}
