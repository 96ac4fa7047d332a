import type { FleetView } from '../core/view/types.ts';
import { complain } from './actions/notice.ts';
import { effect, soon } from './effect.ts';
import { measure } from './measure.ts';
import { newsBetween, withFleet } from './model/arrival.ts';
import { signed } from './model/fleets.ts';
import { watchedChecks } from './model/queue.ts';
import { currentPane, currentUnit } from './model/selection.ts';
import { type App, viewOf } from './model/state.ts';
import { tiling } from './model/tiling.ts';
import { readColours } from './text/ansi.ts';
import type { Line } from './text/line.ts';

type Following = {
  /** Resolves with the first view of the fleet. */
  ready: Promise<void>;
  /** Fetches what is now in view, and lets go of what is not. */
  catchUp(): void;
  tick(): void;
  close(): Promise<void>;
};

const TAIL_LINES = 40;
const SILENCE_MS = 2000;
/** A cursor that runs down the list loads nothing on its way. */
const SETTLE_MS = 60;
/** The hours grow with no event. */
const HOURS_EVERY_MS = 10_000;

/** Keeps the state up with the fleet, reading only what the screen shows. */
export function follow(app: App, onScreen: () => void): Following {
  const { data } = app;
  const { screens } = app.state;
  let arrived = (): void => {};
  const ready = new Promise<void>((resolve) => {
    arrived = resolve;
  });

  const silence = setTimeout(() => {
    app.set({
      problem: 'The supervisor has not answered yet. To look into it: panefleet doctor',
      trouble: 'silent',
    });
    arrived();
  }, SILENCE_MS);
  void ready.then(() => clearTimeout(silence));

  const subscription = data.subscribe({
    view(fleet) {
      take(app, fleet);
      arrived();
    },
    trouble({ kind, message }) {
      app.set({ problem: message, trouble: kind });
      arrived();
    },
    screen(attempt, text) {
      screens.set(attempt, readScreen(text));
      onScreen();
    },
  });

  const watchScreens = effect((keys: string): undefined => {
    subscription.watchScreens(keys.split('\n').filter(Boolean));
    const live = new Set(app.state.fleet?.panes.map(({ key }) => key));
    for (const key of screens.keys())
      if (!live.has(key) || (screens.size > 64 && !keys.includes(key))) screens.delete(key);
  });
  const watchLedger = effect((file: string | undefined, whole: boolean) =>
    file ? followLedger(app, file, whole) : undefined,
  );
  const loadUnit = effect(
    (unit: { id: string } | undefined, _panes: number) =>
      unit &&
      soon(
        () => data.load(unit.id),
        (loaded) => app.set({ loaded }),
        SETTLE_MS,
      ),
  );
  const loadTimeline = effect((changes: string | false) =>
    changes ? soon(data.timeline, (timeline) => app.set({ timeline }), 0) : undefined,
  );

  const watchOutputs = effect((logs: string) =>
    logs ? data.followOutputs(logs.split('\0'), (outputs) => app.set({ outputs })) : undefined,
  );
  const measuring = measure(app);

  function catchUp(): void {
    const { state } = app;
    const { fleet } = state;
    const onShow = app.terminal.lent ? 'welcome' : viewOf(app.of(state.front).state);
    const inFront = state.key === state.front;
    const view = inFront ? onShow : 'welcome';
    const pane = currentPane(state);
    const tiles = onShow === 'panes' ? tiling(app.of(state.front).state).panes : [];
    const own = tiles.flatMap((tile) => (tile.state.key === state.key ? tile.pane : []));
    const panes = view === 'units' && pane ? [pane] : own;
    watchScreens.keep(panes.flatMap(({ id, key }) => (id ? key : [])).join('\n'));
    watchOutputs.keep(
      view === 'queue'
        ? watchedChecks(state)
            .map(({ running }) => running?.log)
            .join('\0')
        : '',
    );
    measuring.catchUp(onShow === 'units');
    watchLedger.keep(inFront ? fleet?.run.ledger : undefined, inFront && state.tab === 'ledger');
    loadUnit.keep(
      view === 'detail' || (view === 'units' && !pane) ? currentUnit(state) : undefined,
      fleet?.panes.length ?? 0,
    );
    loadTimeline.keep(
      view === 'timeline' &&
        JSON.stringify([
          fleet?.wip,
          fleet?.panes.map(({ key }) => key),
          fleet?.queue.items.length,
          Math.floor(Date.now() / HOURS_EVERY_MS),
        ]),
    );
  }

  return {
    ready,
    catchUp,
    tick: () => subscription.tick?.(),
    async close() {
      clearTimeout(silence);
      subscription.close();
      measuring.close();
      await Promise.all([watchLedger, watchOutputs, loadUnit, loadTimeline].map(({ end }) => end()));
    },
  };
}

function take(app: App, fleet: FleetView | null): void {
  const before = app.state.fleet;
  const news = before?.run.id === fleet?.run.id ? newsBetween(before, fleet) : null;
  if (fleet && before?.run.id !== fleet.run.id) app.set({ seen: app.data.seen(fleet.run.id) });
  app.set(withFleet(app.state, fleet));
  if (news) app.terminal.notify(signed(app.state, news));
  // Live panes with nobody watching them: the supervisor did not come back by itself.
  if (!app.state.fleets && !before && fleet?.panes.length && fleet.run.supervisorPid === null) {
    app.data.wakeSupervisor().catch((error: unknown) => complain(app, error));
  }
}

function readScreen(text: string): Line[] {
  const rows = readColours(text.split('\n'));
  return rows.slice(0, rows.findLastIndex((row) => row.some((part) => part.text.trim())) + 1);
}

/** The whole ledger is held only while its tab is open. */
function followLedger(app: App, file: string, whole: boolean): (() => unknown) | undefined {
  const show = (lines: string[]): void => {
    const ledgerTail = lines.slice(-TAIL_LINES).filter((line) => line.trim());
    app.set({ ledgerTail, ledger: { ...app.state.ledger, lines: whole ? lines : [] } });
  };
  try {
    return app.data.followLedger(file, whole ? Number.POSITIVE_INFINITY : TAIL_LINES, show).close;
  } catch (error) {
    return void complain(app, error);
  }
}
