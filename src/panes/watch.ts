import { hostname } from 'node:os';
import { capturePane } from './capture.ts';
import type { Tmux } from './connection.ts';
import { type Exit, readExit } from './exit.ts';
import { paneIdOf, paneTarget } from './own-pane.ts';
import { COLUMNS, ROWS, sessionOf } from './session.ts';
import { type Glance, readGlance, survey } from './survey.ts';

export type Screen = {
  /** The visible screen. Empty for a pane that is watched without `text`. */
  text: string;
  title: string;
  cursor: { x: number; y: number };
  /** Milliseconds since the epoch, good to a second. The pane's start, until it has printed. */
  lastOutputAt: number;
  hasPrinted: boolean;
  /** A person's terminal is on this pane. Our own control client is on the supervisor's session, and never counts. */
  attached: boolean;
};

/** `onExit` or `onVanish` is called once, and ends the watch. */
export type Watch = {
  text: boolean;
  onScreen(screen: Screen): void;
  onExit(exit: Exit): void;
  onVanish(): void;
};

export type Watcher = {
  /** Call it once the pane is launched. Returns the function that ends the watch. */
  watch(marker: string, watch: Watch): () => void;
  /** Whether a pane may have printed since that time. True for one that is not watched. */
  mayHavePrinted(marker: string, since: number): boolean;
  /** Resolves when the panes have next been looked at. */
  nextLook(): Promise<void>;
  stop(): void;
};

type Watched = Watch & {
  marker: string;
  session: string;
  line?: string;
  glance?: Glance;
  screen?: Screen;
  captured?: { at: number; shape: string };
  nudges: number;
};

/** As seldom as still shows a dialog within 500 ms. */
const TICK_MS = 400;
/** Panes that repaint in place, as under a spinner, share this many captures a second: about 0.7% of a core. */
const REPAINTS_PER_SECOND = 15;
const LONGEST_REPAINT_MS = 2000;
const MOST_NUDGES = 3;

/** Watches every pane with one command a tick. `onError` hears once of each spell of failures. */
export function startWatcher(tmux: Tmux, onError: (error: unknown) => void = () => {}): Watcher {
  const panes = new Map<string, Watched>();
  const isWatched = (pane: Watched): boolean => panes.get(pane.marker) === pane;
  const unwatch = (pane: Watched): boolean => isWatched(pane) && panes.delete(pane.marker);
  let busy = false;
  let failing = false;
  const awaitingLook: (() => void)[] = [];

  const timer = setInterval(async () => {
    if (busy || panes.size === 0) return;
    busy = true;
    try {
      // A pane launched while the survey is on its way is not in it, and has not vanished.
      const asked = [...panes.values()];
      const lines = await survey(tmux);
      const recently = Date.now() - 2000;
      const printing = asked.filter(({ text, glance }) => text && glance && glance.outputSecond > recently);
      const repaintMs = Math.min((printing.length * 1000) / REPAINTS_PER_SECOND, LONGEST_REPAINT_MS);
      const lineOf = async ({ session, marker }: Watched) =>
        lines.get(`${session} ${await paneIdOf(tmux, marker)}`);
      await Promise.all(asked.map(async (pane) => look(pane, await lineOf(pane), repaintMs)));
      failing = false;
    } catch (error) {
      if (!failing && panes.size > 0) onError(error);
      failing = true;
    }
    busy = false;
    for (const resolve of awaitingLook.splice(0)) resolve();
  }, TICK_MS);

  async function look(pane: Watched, line: string | undefined, repaintMs: number): Promise<void> {
    if (line === undefined) {
      if (unwatch(pane)) pane.onVanish();
      return;
    }
    const changed = line !== pane.line;
    const glance = !changed && pane.glance ? pane.glance : readGlance(line);
    pane.line = line;
    pane.glance = glance;
    if (glance.dead) return mourn(pane, glance);
    if (changed && isLeftResized(glance)) restoreSize(tmux, pane.marker).catch(() => {});

    const before = pane.screen;
    let text = before?.text ?? '';
    const at = Date.now();
    if ((pane.text || !before?.hasPrinted) && needsCapture(pane, glance, at, repaintMs)) {
      text = (await capturePane(tmux, pane.marker)) ?? text;
      pane.captured = { at, shape: glance.shape };
    }
    if (!isWatched(pane) || (!changed && before && text === before.text)) return;
    pane.screen = {
      text: pane.text ? text : '',
      // tmux gives the host's name as the title until the program sets one.
      title: glance.title === HOST ? '' : glance.title,
      cursor: glance.cursor,
      lastOutputAt: Math.min(at, glance.outputSecond + 999),
      hasPrinted: Boolean(before?.hasPrinted || text || glance.cursor.x || glance.cursor.y),
      attached: glance.attached,
    };
    pane.onScreen(pane.screen);
  }

  async function mourn(pane: Watched, { ending }: Glance): Promise<void> {
    if (!ending && pane.nudges++ < MOST_NUDGES) {
      // tmux sometimes misses a child's exit. The exit of another child makes it collect both.
      await tmux.run(['run-shell', '-b', 'true']);
      return;
    }
    const exit = await readExit(tmux, pane.marker, ending);
    if (unwatch(pane)) pane.onExit(exit);
  }

  return {
    watch(marker, watch) {
      const pane = { ...watch, marker, session: sessionOf(marker), nudges: 0 };
      panes.set(marker, pane);
      return () => void unwatch(pane);
    },
    mayHavePrinted: (marker, since) =>
      (panes.get(marker)?.glance?.outputSecond ?? since) + 1000 + 2 * TICK_MS > since,
    nextLook: () => new Promise<void>((resolve) => awaitingLook.push(resolve)),
    stop() {
      clearInterval(timer);
      panes.clear();
    },
  };
}

const HOST = hostname();

/** Captures are the cost of watching. A new shape is read at once; a repaint when it ends, or now and then. */
function needsCapture(
  { captured }: Watched,
  { shape, outputSecond }: Glance,
  now: number,
  repaintMs: number,
): boolean {
  // The clock may have been set back.
  if (captured?.shape !== shape || now < captured.at) return true;
  const outputEnd = outputSecond + 1000;
  if (captured.at >= outputEnd) return false;
  return now - outputEnd >= TICK_MS || now - captured.at >= repaintMs;
}

const isLeftResized = ({ attached, columns, rows }: Glance): boolean =>
  !attached && (columns !== Number(COLUMNS) || rows !== Number(ROWS));

/** `resize-window` pins the size. Unpinned, the pane follows the next terminal that attaches. */
async function restoreSize(tmux: Tmux, marker: string): Promise<void> {
  const target = await paneTarget(tmux, marker);
  if (!target) return;
  await tmux.run(
    ['resize-window', '-t', target, '-x', COLUMNS, '-y', ROWS],
    ['set-option', '-wu', '-t', target, 'window-size'],
  );
}
