import type { Digest } from '../core/view/types.ts';
import { effect, soon } from './effect.ts';
import type { App } from './model/state.ts';

/** With no key for this long, nobody is taken to be looking. */
const AWAY_MS = 15 * 60_000;
const MARK_EVERY_MS = 10_000;
const MINUTE = 60_000;

export type Presence = { catchUp(): void; touch(): void; close(): void };

/** Keeps when the person last looked, and has the digest of their absence on screen when they come back. */
export function presence(app: App): Presence {
  let run: string | undefined;
  let lastKey: number | null = null;
  let marked = 0;
  const openedAt = Date.now();

  function mark(at: number): void {
    if (run && at > marked) app.data.markLooked(run, at);
    marked = at;
  }

  const load = effect((since: number | false, _minute: number) =>
    since === false
      ? undefined
      : soon(
          () => app.data.digest(since),
          (digest) => app.set({ digest: digest && isNews(digest) ? digest : null }),
          0,
        ),
  );

  return {
    catchUp() {
      const id = app.state.fleet?.run.id;
      if (id !== run) {
        run = id;
        if (id) app.set({ leftAt: app.data.lastLooked(id) ?? 0, digest: null });
      }
      const idle = Date.now() - (lastKey ?? openedAt);
      const away = idle > AWAY_MS;
      if (away && lastKey !== null && app.state.leftAt !== lastKey) app.set({ leftAt: lastKey });
      const wanted = run !== undefined && (away || lastKey === null);
      load.keep(wanted && app.state.leftAt, away ? Math.floor(idle / MINUTE) : 0);
    },
    touch() {
      lastKey = Date.now();
      if (app.state.digest) app.set({ digest: null });
      if (lastKey - marked > MARK_EVERY_MS) mark(lastKey);
    },
    close() {
      load.end();
      mark(lastKey ?? openedAt);
    },
  };
}

/** What waits is in the inbox anyway, and is news only to someone who has been away. */
function isNews({ since, finished, waiting, lost }: Digest): boolean {
  const isOld = (at: number): boolean => at > since && Date.now() - at > AWAY_MS;
  return (
    finished.length > 0 || lost.some(({ ms }) => ms >= MINUTE) || waiting.some((item) => isOld(item.since))
  );
}
