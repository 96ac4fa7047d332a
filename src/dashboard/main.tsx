import { constants } from 'node:os';
import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { refused } from '../core/problem.ts';
import type { FleetPaths } from '../storage/paths.ts';

import { type Data, dataOf } from './data/data.ts';
import { asOneOfAll, asOwn } from './data/reach.ts';
import { follow } from './follow.ts';
import { keepHeapSmall } from './heap.ts';
import { inputQueue } from './keys/queue.ts';
import { everyFleet, inboxOf, signed } from './model/fleets.ts';
import { type App, type State, startingState } from './model/state.ts';
import { type Presence, presence } from './presence.ts';
import { roster } from './roster.ts';
import { drawScreen, viewportOf } from './screen.ts';
import { openStore } from './store.ts';
import { takeTerminal, terminalSize } from './terminal/terminal.ts';
import type { Line } from './text/line.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** How long an action waits to see its change in the view. */
const CHANGE_MS = 3000;
/** The first frame waits this long for the other fleets, once one has answered. */
const STRAGGLERS_MS = 150;

type Member = { app: App; following: ReturnType<typeof follow>; present: Presence };

/**
 * Shows a fleet, or all of the user's, until the person quits. It then resolves, with the terminal as it was and
 * nothing left running.
 */
export async function openDashboard(
  shown: FleetPaths | 'all',
  options: { banner?: string } = {},
): Promise<void> {
  keepHeapSmall();

  const size = terminalSize();
  const starting = (name: string): State => startingState(size, options.banner ?? null, name);
  const members = new Map<string, Member>();
  let screen: Line[] = [];
  let phase: 'loading' | 'open' | 'closed' = 'loading';
  let due = false;
  /** A pane that prints changes nothing of what there is to fetch. */
  let caughtUp = false;

  let end: (crash?: { error: unknown }) => void = () => {};
  const ended = new Promise<{ error: unknown } | undefined>((resolve) => {
    end = resolve;
  });

  const store = openStore({ ...starting(''), fleets: shown === 'all' ? [] : null }, () => {
    caughtUp = false;

    paintSoon();
  });
  const terminal = takeTerminal({
    input(inputs) {
      if (inputs.some(({ kind }) => kind !== 'background'))
        for (const { present } of members.values()) present.touch();
      typed.add(inputs);
    },
    resize: () => front().set({ size: terminalSize() }),
    lend: () => typed.drop(),
    hangUp: () => end(),
  });

  function paint(): void {
    if (phase === 'open' && !caughtUp) {
      for (const { following, present } of members.values())
        for (const part of [following, present]) part.catchUp();
      caughtUp = true;
    }
    due = false;
    if (phase !== 'open' || terminal.lent) return;
    screen = drawScreen(front().state, Date.now());
    terminal.paint(screen);
  }

  /** Whatever changes in one turn of the event loop is painted once. */
  function paintSoon(): void {
    if (!due) setImmediate(paint);
    due = true;
  }

  const appOf = (key: string, data: Data | null): App => ({
    get state() {
      return store.get(key);
    },
    set: (change) => store.set(key, change),
    until: (holds, ms = CHANGE_MS) => store.until(key, holds, ms),
    viewport: () => viewportOf(store.get(key)),
    quit: () => end(),
    of: (other) => members.get(other)?.app ?? nobody,
    get data() {
      if (data) return data;
      throw refused('There is no fleet yet. To begin, run panefleet in a git repository.');
    },
    terminal,
  });
  const nobody = appOf('', null);
  const front = (): App => nobody.of(store.front());

  function add(fleet: FleetPaths): void {
    const key = fleet.name;
    store.add({ ...starting(basename(fleet.root)), key, root: fleet.main });
    const reach =
      shown === 'all' ? asOneOfAll(fleet, () => store.get(key).trouble === 'silent') : asOwn(fleet);
    const app = appOf(key, dataOf(fleet, reach));
    members.set(key, { app, following: follow(app, paintSoon), present: presence(app) });
  }

  const crash = (error: unknown): void => end({ error });
  const signalled = (signal: (typeof SIGNALS)[number]): void => {
    // In an editor, Ctrl-c is the editor's.
    if (signal === 'SIGINT' && terminal.lent) return;
    process.exitCode = 128 + constants.signals[signal];
    end();
  };
  process.on('uncaughtException', crash);
  for (const signal of SIGNALS) process.on(signal, signalled);

  const lookForFleets = roster({ add, name: (key, repository) => store.set(key, { repository }) });
  if (shown === 'all') lookForFleets();
  else add(shown);

  const views = [...members.values()].map(({ following }) => following.ready);
  const stragglers = Promise.race(views).then(() => delay(STRAGGLERS_MS, null, { ref: false }));
  const opened = Promise.race([Promise.all(views), stragglers]).then(() => {
    if (phase !== 'loading') return;
    phase = 'open';
    const { state } = front();
    const first = inboxOf(state)[0]?.state ?? everyFleet(state).find(({ fleet }) => fleet?.run.supervisorPid);
    if (first) store.set(first.key, { front: first.key });
    paint();
  });
  const typed = inputQueue(front, () => screen, opened);
  const clock = setInterval(() => {
    if (shown === 'all') lookForFleets();
    for (const { following } of members.values()) following.tick();
    caughtUp = false;
    paintSoon();
  }, 1000);

  const outcome = await ended;
  phase = 'closed';
  clearInterval(clock);
  for (const { present } of members.values()) present.close();
  await terminal.close();
  process.off('uncaughtException', crash);
  for (const signal of SIGNALS) process.off(signal, signalled);
  await Promise.all(
    [...members.values()].flatMap(({ app, following }) => [following.close(), app.data.sent()]),
  );
  if (outcome) throw outcome.error;
  const [unanswered] = everyFleet(front().state).flatMap((state) =>
    state.pending.map((label) => signed(state, label)),
  );
  if (unanswered)
    process.stderr.write(`Waiting for ${unanswered} to end. Ctrl-c leaves it to the supervisor.\n`);
}
