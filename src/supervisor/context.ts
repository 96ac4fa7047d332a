import { branchOf } from '../core/lookup.ts';
import type { CheckLog } from '../core/records.ts';
import type { Attempt, Unit } from '../core/state.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { markerOf } from '../storage/places.ts';
import type { AttemptRef, Setting, Workplace, WorktreeRef } from '../workplace/interface.ts';
import type { Settings } from './settings.ts';
import type { Store } from './store.ts';

/** What a supervisor has for as long as it runs. */
export type Services = { paths: FleetPaths; workplace: Workplace; settings: Settings };

/** What effects and commands work with. */
export type Context = Services & { store: Store };

/** One effect at work. It ends when it is called off, and gathers the logs of the checks that it runs. */
export type Job = Context & { signal: AbortSignal; logs: CheckLog[] };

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

export const settingOf = ({ settings, signal }: Job, unit: string | null): Setting => ({
  config: settings.config(),
  env: settings.env(unit),
  signal,
});
