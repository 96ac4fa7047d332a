import { capturePane } from './capture.ts';
import type { Tmux } from './connection.ts';
import type { Watcher } from './watch.ts';

export type Preview = {
  markers: string[];
  everyMs: number;
  /** The screen with SGR colours only. As on a terminal, a colour carries over from line to line. */
  onFrame(marker: string, text: string): void;
};

/** Reports each pane's screen at once, then when it has changed. Returns the function that stops it. */
export function previewPanes(
  tmux: Tmux,
  watcher: Watcher,
  { markers, everyMs, onFrame }: Preview,
): () => void {
  const frames = new Map<string, { at: number; text: string }>();
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;

  function isStale(marker: string): boolean {
    const last = frames.get(marker);
    return !last || watcher.mayHavePrinted(marker, last.at);
  }

  async function refresh(marker: string): Promise<void> {
    const last = frames.get(marker);
    const at = Date.now();
    // The watcher reports tmux's failures. A preview only waits for them to pass.
    const text = await capturePane(tmux, marker, { colour: true }).catch(() => undefined);
    if (text === undefined || stopped) return;
    frames.set(marker, { at, text });
    if (text !== last?.text) onFrame(marker, text);
  }

  async function tick(): Promise<void> {
    if (stopped) return;
    const stale = markers.filter(isStale);
    // Only the watcher can tell when a quiet pane prints again, so no timer runs until then.
    if (stale.length === 0) return void watcher.nextLook().then(tick);
    await Promise.all(stale.map(refresh));
    if (!stopped) timer = setTimeout(tick, everyMs);
  }

  void tick();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
