import type { Socket } from 'node:net';
import { panesOf, unitOf } from '../core/lookup.ts';
import { capturePane } from '../panes/capture.ts';
import { previewPanes } from '../panes/preview.ts';
import { markerOf } from '../storage/places.ts';
import { lastTranscript } from '../storage/queries.ts';
import type { ActiveRun } from './active-run.ts';
import { sendUpdate } from './publisher.ts';

/** One pane is a preview, and many are tiles. */
const PREVIEW_EVERY_MS = 200;
const TILES_EVERY_MS = 500;

/** Sends the screens of these attempts as they change. Returns the function that stops it. */
export function streamScreens(
  { paths, store, tmux, watcher }: ActiveRun,
  socket: Socket,
  keys: string[],
): () => void {
  const attempts = keys.flatMap((key) => store.run.live.get(key) ?? []);
  if (attempts.length === 0) return () => {};
  const keyOf = new Map(attempts.map((attempt) => [markerOf(paths, attempt), attempt.key]));
  return previewPanes(tmux, watcher, {
    markers: [...keyOf.keys()],
    everyMs: attempts.length === 1 ? PREVIEW_EVERY_MS : TILES_EVERY_MS,
    onFrame: (marker, text) => sendUpdate(socket, { type: 'screen', attempt: keyOf.get(marker) ?? '', text }),
  });
}

export async function peek({ paths, store, tmux }: ActiveRun, id: string, colour: boolean): Promise<string> {
  const attempt = panesOf(unitOf(store.run, id)).findLast(({ pane }) => pane);
  const screen = attempt && (await capturePane(tmux, markerOf(paths, attempt), { colour }));
  if (screen !== undefined) return screen;
  if (attempt) await store.until(({ live }) => live.get(attempt.key)?.stuck ?? true);
  return lastTranscript(paths, id, store.run);
}
