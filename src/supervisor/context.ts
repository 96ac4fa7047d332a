import type { Tmux } from '../panes/connection.ts';
import type { Watcher } from '../panes/watch.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { Settings } from './settings.ts';
import type { Store } from './store.ts';

/** What a supervisor has for as long as it runs. */
export type Services = { paths: FleetPaths; tmux: Tmux; watcher: Watcher; settings: Settings };

/** What effects and commands work with. */
export type Context = Services & { store: Store };
