import { isModelKey } from '../agents/credentials.ts';
import { withheldFrom } from '../agents/environment.ts';
import { withAllowed } from '../core/allowances.ts';
import { branchOf } from '../core/lookup.ts';
import type { Ran } from '../core/ran.ts';
import type { CheckLog } from '../core/records.ts';
import type { Attempt, Unit } from '../core/state.ts';
import { someOf } from '../git/naming.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { markerOf } from '../storage/places.ts';
import type { AttemptRef, Setting, Workplace, WorktreeRef } from '../workplace/interface.ts';
import type { Sites } from './hosts/site.ts';
import type { Settings } from './settings.ts';
import type { Store } from './store.ts';

/** What a supervisor has for as long as it runs. `workplace` is this machine's. */
export type Services = { paths: FleetPaths; workplace: Workplace; settings: Settings };

/** A run, before any host is reached. */
export type Base = Services & { store: Store };

/** What effects and commands work with. */
export type Context = Base & { sites: Sites };

/** One effect at work. It ends when it is called off, and gathers the logs of the checks that it runs on `host`. */
export type Job = Context & {
  signal: AbortSignal;
  host?: string;
  logs: CheckLog[];
  onLine?: Setting['onLine'];
};

// How the run's things are named to a workplace.

export const refOf = ({ paths, store }: Context, attempt: Attempt): AttemptRef => ({
  run: store.run.id,
  key: attempt.key,
  marker: markerOf(paths, attempt),
});

export const worktreeRef = (unit: Unit): WorktreeRef => ({
  home: unit.home,
  unit: unit.id,
  branch: branchOf(unit),
});

/** Whatever a pane or a check is given, it may print. */
export function settingOf({ paths, settings, store, signal }: Job, unit: string | null): Setting {
  const config = withAllowed(settings.config(), store.run.units.get(unit ?? '')?.allowed ?? []);

  settings.learnSecrets(paths.root, config.copy);
  return { config, env: settings.env(unit), unit, baseSha: store.run.baseSha, signal };
}

const MOST_NAMED = 8;

/** For a line that failed: the credentials that it did not get, first those that it speaks of. */
export function withheldNote({ settings, host }: Job, unit: string | null, { command, tail }: Ran): string {
  const { hosts, passEnv, copy } = settings.config();
  if (host && !hosts?.[host]?.secrets)
    return passEnv.length + copy.length > 0
      ? `. It ran on ${host}, which gets neither "passEnv" nor "copy" unless its "secrets" is true`
      : `. It ran on ${host}`;
  const isMentioned = (name: string) => Number(`${command} ${tail}`.includes(name));
  const names = withheldFrom(settings.env(unit), passEnv)
    // Nearly everyone has one for their agents, and should not be led to give it to the checks.
    .filter((name) => isMentioned(name) || !isModelKey(name))
    .sort((a, b) => isMentioned(b) - isMentioned(a));
  return names.length > 0
    ? `. It did not get ${someOf(names, MOST_NAMED)}; if it needs one, list it under "passEnv"`
    : '';
}
