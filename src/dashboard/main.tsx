import { constants } from 'node:os';
import { basename } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { FleetPaths } from '../storage/paths.ts';
import { dataOf } from './data/data.ts';
import { follow } from './follow.ts';
import { inputQueue } from './keys/queue.ts';
import { type App, type State, startingState } from './model/state.ts';
import { presence } from './presence.ts';
import { drawScreen, viewportOf } from './screen.ts';
import { takeTerminal, terminalSize } from './terminal/terminal.ts';
import type { Line } from './text/line.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** How long an action waits to see its change in the view. */
const CHANGE_MS = 3000;

/** Shows the fleet until the person quits. It then resolves, with the terminal as it was and nothing left running. */
export async function openDashboard(fleet: FleetPaths, options: { banner?: string } = {}): Promise<void> {
  // Each frame leaves short-lived garbage, for which V8 would come to keep 32 MB.
  setFlagsFromString('--semi-space-growth-factor=1');
  let state = startingState(terminalSize(), options.banner ?? null, basename(fleet.root));
  let screen: Line[] = [];
  let phase: 'loading' | 'open' | 'closed' = 'loading';
  let due = false;
  /** A pane that prints changes nothing of what there is to fetch. */
  let caughtUp: State | undefined;
  const watchers = new Set<() => void>();
  let end: (crash?: { error: unknown }) => void = () => {};
  const ended = new Promise<{ error: unknown } | undefined>((resolve) => {
    end = resolve;
  });

  function paint(): void {
    if (phase === 'open' && caughtUp !== state) {
      for (const part of [following, present]) part.catchUp();
      caughtUp = state;
    }
    due = false;
    if (phase !== 'open' || app.terminal.lent) return;
    screen = drawScreen(state, { now: Date.now(), screens: following.screens });
    app.terminal.paint(screen);
  }

  /** Whatever changes in one turn of the event loop is painted once. */
  function paintSoon(): void {
    if (!due) setImmediate(paint);
    due = true;
  }

  const app: App = {
    get state() {
      return state;
    },
    set(change: Partial<State>) {
      state = { ...state, ...change };
      for (const watcher of watchers) watcher();
      paintSoon();
    },
    until: (holds) =>
      new Promise((resolve) => {
        const stop = (): void => resolve(void watchers.delete(watcher));
        const watcher = (): void => (holds(state) ? stop() : undefined);
        watchers.add(watcher);
        setTimeout(stop, CHANGE_MS).unref();
        watcher();
      }),
    viewport: () => viewportOf(state),
    quit: () => end(),
    data: dataOf(fleet),
    terminal: takeTerminal({
      input(inputs) {
        if (inputs.some(({ kind }) => kind !== 'background')) present.touch();
        typed.add(inputs);
      },
      resize: () => app.set({ size: terminalSize() }),
      lend: () => typed.drop(),
      hangUp: () => end(),
    }),
  };

  const crash = (error: unknown): void => end({ error });
  const signalled = (signal: (typeof SIGNALS)[number]): void => {
    // In an editor, Ctrl-c is the editor's.
    if (signal === 'SIGINT' && app.terminal.lent) return;
    process.exitCode = 128 + constants.signals[signal];
    end();
  };
  process.on('uncaughtException', crash);
  for (const signal of SIGNALS) process.on(signal, signalled);

  const following = follow(app, paintSoon);
  const present = presence(app);
  const opened = following.ready.then(() => {
    if (phase === 'loading') phase = 'open';
    paint();
  });
  const typed = inputQueue(app, () => screen, opened);
  const clock = setInterval(() => {
    caughtUp = undefined;
    paintSoon();
  }, 1000);

  const outcome = await ended;
  phase = 'closed';
  clearInterval(clock);
  present.close();
  await app.terminal.close();
  process.off('uncaughtException', crash);
  for (const signal of SIGNALS) process.off(signal, signalled);
  await Promise.all([following.close(), app.data.sent()]);
  if (outcome) throw outcome.error;
  const [unanswered] = state.pending;
  if (unanswered)
    process.stderr.write(`Waiting for ${unanswered} to end. Ctrl-c leaves it to the supervisor.\n`);
}
