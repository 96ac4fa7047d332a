import { failed } from '../../core/problem.ts';
import type { Stall } from '../../core/records.ts';
import { serially } from '../../core/serially.ts';
import type { ListedPane } from '../../panes/launch.ts';
import { hasReported } from '../../protocol/attempt-folder.ts';
import { masked } from '../../secrets/known.ts';
import { guarded, logTrouble } from '../../storage/log.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { renewCommand } from '../../workplace/folder.ts';
import type { Closing, Workplace } from '../../workplace/interface.ts';
import { folderOf } from '../../workplace/places.ts';
import type { News, Told } from '../answers.ts';
import type { Requests, Stance } from '../requests.ts';
import { keptWatches, outboxOf } from './outbox.ts';

type Parts = { paths: FleetPaths; workplace: Workplace; panes: ListedPane[]; tell(news: News): void };

/** A supervisor that can be reached has closed a fenced pane long before this many ticks. */
const FENCED_TICKS = 3;

/** Watches each attempt from its launch until the supervisor has heard the last of it, with a link or without. */
export function keepAttempts({ paths, workplace, panes, tell }: Parts) {
  const attempts = new Map<string, ReturnType<typeof follow>>();
  const launched = new Set(panes.map(({ marker }) => marker));
  let closing = 0;

  function follow({ watched, stance }: Requests['observe']) {
    const { marker, key } = watched;
    const outbox = outboxOf(paths, marker);
    const state = { stance, stall: null as Stall | null, shown: '', fencedTicks: 0, isClosed: false };
    const keep = (told: Told): void => {
      const hidden = masked(told);
      tell({ type: 'told', marker, number: outbox.add(hidden), told: hidden });
    };
    const observed = workplace.observe(watched, {
      quietMinutes: () => state.stance.quietMinutes,
      autopilot: () => state.stance.autopilot,
      isLive: () => state.stance.isLive && !state.isClosed,
      report: (report, id) => keep({ type: 'report', report, id }),
      badReport: (why) => keep({ type: 'bad-report', why }),
      heard: (text) => keep({ type: 'heard', text }),
      saw: keep,
      // A pane that no daemon of this server has had went with an earlier server.
      ended: guarded(`keeping the end of ${key}`, (end) =>
        keep(end.type === 'vanished' && !launched.has(marker) ? { ...end, withServer: true } : end),
      ),
      stall(stall) {
        state.stall = stall;
        show();
      },
      changed: () => show(),
    });

    function show(): void {
      const seen = masked({ reading: observed.reading(), stall: state.stall });
      const text = JSON.stringify(seen);
      if (text !== state.shown) tell({ type: 'seen', marker, ...seen });
      state.shown = text;
    }

    return { watched, state, outbox, observed, keep, show };
  }

  function watch(request: Requests['observe']) {
    const { marker } = request.watched;
    const attempt = attempts.get(marker) ?? follow(request);
    if (!attempts.has(marker)) attempt.outbox.keepWatch(request);
    attempts.set(marker, attempt);
    return attempt;
  }

  function close(closed: Closing) {
    const attempt = attempts.get(closed.marker);
    if (attempt) attempt.state.isClosed = true;
    closing++;
    return serially(`closing ${closed.marker}`, async () => {
      const ended = await workplace.close(closed);
      attempt?.observed.drain();
      attempt?.observed.measure();
      return ended;
    }).finally(() => closing--);
  }

  /** The closure counts only once the supervisor has verified it. Should it reject the report, it still learns of the end. */
  function closeUnasked({ watched, state, keep }: ReturnType<typeof follow>): void {
    close(watched).then(
      guarded(`keeping the end of ${watched.key}`, () => keep({ type: 'vanished', withServer: false })),
      (error) => {
        state.isClosed = false;
        logTrouble(`closing ${watched.key}`, error);
      },
    );
  }

  function forget(marker: string): void {
    attempts.get(marker)?.observed.stop(true);
    attempts.delete(marker);
    launched.delete(marker);
    outboxOf(paths, marker).remove();
  }

  for (const request of keptWatches(paths)) {
    guarded(`renewing the command of ${request.watched.key}`, renewCommand)(folderOf(paths, request.watched));
    attempts.set(request.watched.marker, follow(request));
  }

  return {
    close,
    forget,
    /** Drops those whose end a supervisor has heard, though its word of that was lost. */
    sweep(live: string[]): void {
      for (const [marker, { watched, state }] of attempts)
        if (!live.includes(watched.key) && (state.isClosed || !launched.has(marker))) forget(marker);
    },
    isClosing: (): boolean => closing > 0,
    launched(request: Requests['observe']): void {
      forget(request.watched.marker);
      launched.add(request.watched.marker);
      watch(request);
    },
    /** Tells all that waits once more. The supervisor knows by the numbers what it has had. */
    observe(request: Requests['observe']): void {
      const { marker } = request.watched;
      const { state, outbox, observed } = watch(request);
      Object.assign(state, { stance: request.stance, shown: '' });
      tell({ type: 'from-start', marker });
      for (const waiting of outbox.waiting()) tell({ type: 'told', marker, ...waiting });
      observed.drain();
    },
    stance(marker: string, stance: Stance): void {
      const attempt = attempts.get(marker);
      if (!attempt) return;
      attempt.state.stance = stance;
      attempt.outbox.keepWatch({ watched: attempt.watched, stance });
      attempt.observed.tick();
    },
    heard: (marker: string, number: number): void => attempts.get(marker)?.outbox.heard(number),
    observed(marker: string) {
      const attempt = attempts.get(marker);
      if (!attempt) throw failed('its pane is gone');
      return attempt.observed;
    },
    tick(): void {
      for (const attempt of attempts.values()) {
        const { watched, state, observed } = attempt;
        if (state.isClosed) continue;
        guarded(`watching ${watched.key}`, observed.tick)();
        if (hasReported(folderOf(paths, watched)) && ++state.fencedTicks >= FENCED_TICKS)
          closeUnasked(attempt);
      }
    },
  };
}
