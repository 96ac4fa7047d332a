import { SHARED } from './model/fleets.ts';
import type { State } from './model/state.ts';

export type Store = ReturnType<typeof openStore>;

/**
 * Holds a state for each repository, and once what they share. `blank` is that of no repository, which is in
 * front until there is one. A dialog brings the repository that opened it to the front for as long as it is open.
 */
export function openStore(blank: State, onChange: () => void) {
  const shared: Partial<State> = {};
  const own = new Map<string, State>();
  const composed = new Map<string, State>();
  const watchers = new Set<() => void>();
  let fleets = blank.fleets;
  let asker = blank.key;

  const front = (): string => (shared.dialog ? asker : (shared.front ?? blank.key));

  function changed(): void {
    composed.clear();
    fleets &&= [...own.values()].sort((a, b) => (a.root < b.root ? -1 : 1));
    for (const watcher of watchers) watcher();
    onChange();
  }

  function get(key: string): State {
    const state = composed.get(key) ?? { ...(own.get(key) ?? blank), ...shared, fleets, front: front() };
    composed.set(key, state);
    return state;
  }

  return {
    front,
    add(state: State): void {
      own.set(state.key, state);
      shared.front ??= state.key;
      changed();
    },
    get,
    /** Resolves once a repository's state is as wanted, or the time is up. */
    until: (key: string, holds: (state: State) => boolean, ms: number): Promise<void> =>
      new Promise((resolve) => {
        const stop = (): void => resolve(void watchers.delete(watcher));
        const watcher = (): void => (holds(get(key)) ? stop() : undefined);
        watchers.add(watcher);
        if (Number.isFinite(ms)) setTimeout(stop, ms).unref();
        watcher();
      }),
    set(key: string, change: Partial<State>): void {
      // A slow supervisor's answer must not put its dialog under keys that are meant for another repository's.
      const held = shared.dialog && key !== asker ? 'dialog' : null;
      for (const field of SHARED)
        if (field in change && field !== held) Object.assign(shared, { [field]: change[field] });
      if (change.dialog && !held) asker = key;
      const state = own.get(key);
      if (state) own.set(key, { ...state, ...change });
      changed();
    },
  };
}
