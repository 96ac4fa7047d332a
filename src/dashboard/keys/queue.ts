import { complain } from '../actions/notice.ts';
import { currentUnit, isUnseen } from '../model/selection.ts';
import type { App } from '../model/state.ts';
import type { Input } from '../terminal/input.ts';
import type { Line } from '../text/line.ts';
import { actionFor } from './lookup.ts';

/** How long keys wait for an action that loads or submits something. */
const PATIENCE_MS = 5000;
/** A supervisor that is known not to answer holds up no key for another. */
const SILENT_PATIENCE_MS = 500;

type InputQueue = {
  add(inputs: Input[]): void;
  /** What was typed ahead of a pane, a shell or an editor was meant for that, and is no command here. */
  drop(): void;
};

/**
 * Takes inputs one at a time, each against the state that the one before it left, so that keys typed
 * ahead do what they would have done if typed slowly. The first ones wait until `ready`.
 */
export function inputQueue(front: () => App, screen: () => Line[], ready: Promise<void>): InputQueue {
  const queue: Input[] = [];
  let awaited: Promise<void> | null = null;

  function waitFor(work: Promise<void>, app: App): void {
    const goOn = (): void => {
      if (awaited !== work) return;
      awaited = null;
      drain();
    };
    awaited = work;
    setTimeout(goOn, app.state.trouble === 'silent' ? SILENT_PATIENCE_MS : PATIENCE_MS).unref();
    work.catch((error: unknown) => complain(app, error)).finally(goOn);
  }

  function drain(): void {
    while (!awaited) {
      const input = queue.shift();
      if (!input) return;
      if (input.kind !== 'background') take(input);
    }
  }

  function take(input: Input): void {
    const app = front();
    const action = actionFor(input, app.state, screen());
    if (app.state.notice) app.set({ notice: null });
    markSeen(app);
    try {
      const work = action?.(app);
      if (work) waitFor(work, app);
    } catch (error) {
      complain(app, error);
    }
    markSeen(front());
  }

  waitFor(ready, front());
  return {
    drop: () => void queue.splice(0),
    add(inputs) {
      const app = front();
      const busy = awaited || app.state.dialog || app.state.finding;
      if (busy && inputs.some((input) => input.kind === 'key' && input.key === 'Ctrl-c')) return app.quit();
      queue.push(...inputs);
      drain();
    },
  };
}

/** Finished work has been seen once a key is pressed with it on screen. */
function markSeen(app: App): void {
  const { tab, fleet, seen } = app.state;
  const unit = tab === 'ledger' ? undefined : currentUnit(app.state);
  if (fleet && unit && isUnseen(app.state, unit)) app.set({ seen: app.data.see(fleet.run.id, seen, unit) });
}
