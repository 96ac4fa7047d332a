import type { Socket } from 'node:net';
import { panesOf, unitOf } from '../core/lookup.ts';
import { mask } from '../secrets/known.ts';
import { lastTranscript } from '../storage/queries.ts';
import { type Context, refOf } from './context.ts';
import { sendUpdate } from './publisher.ts';

/** Sends the screens of these attempts as they change. Returns the function that stops it. */
export function streamScreens(context: Context, socket: Socket, keys: string[]): () => void {
  const attempts = keys
    .flatMap((key) => context.store.run.live.get(key) ?? [])
    .map((attempt) => refOf(context, attempt));
  if (attempts.length === 0) return () => {};
  return context.workplace.streamScreens(attempts, (attempt, text) =>
    sendUpdate(socket, { type: 'screen', attempt, text: mask(text) }),
  );
}

export async function peek(context: Context, id: string, colour: boolean): Promise<string> {
  const { paths, store, workplace } = context;
  const attempt = panesOf(unitOf(store.run, id)).findLast(({ pane }) => pane);
  const screen = attempt && (await workplace.screen(refOf(context, attempt), colour));
  if (screen !== undefined) return mask(screen);
  if (attempt) await store.until(({ live }) => live.get(attempt.key)?.stuck ?? true);
  return lastTranscript(paths, id, store.run);
}
