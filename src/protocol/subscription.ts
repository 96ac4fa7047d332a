import type { Socket } from 'node:net';
import { messageOf } from '../core/problem.ts';
import type { FleetView, UnitView } from '../core/view/types.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { handOver } from './client.ts';
import { tryConnect } from './connect.ts';
import { storedAnswer } from './from-journal.ts';
import { onJsonLines } from './json-lines.ts';
import type { Body, Response, Update } from './messages.ts';
import { isOutdated, lineFor } from './sender.ts';

export type Listener = {
  /**
   * The whole fleet whenever it changes; `null` with no run. A unit that did not change is the same
   * object as before. While no supervisor runs, it comes from the journal, with `supervisorPid: null`.
   */
  view(view: FleetView | null): void;
  /** A watched pane's visible screen, with colour sequences and no others. */
  screen?(attempt: string, text: string): void;
  /** The journal cannot be read, or the supervisor does not take this client. */
  problem(message: string): void;
};

export type Subscription = { watchScreens(attempts: string[]): void; close(): void };

const RETRY_MS = 150;

/** Follows a fleet across restarts of its supervisor. It starts none. */
export function subscribe(fleet: FleetPaths, listener: Listener): Subscription {
  let socket: Socket | null = null;
  let screens: string[] = [];
  let retry: NodeJS.Timeout | undefined;
  let closed = false;
  const send = (body: Body) => socket?.write(lineFor(fleet, body));

  async function follow(showJournal: boolean): Promise<void> {
    socket = await tryConnect(fleet);
    if (closed) return void socket?.destroy();
    if (!socket) {
      retry = setTimeout(follow, RETRY_MS, false);
      if (showJournal) showStored(fleet, listener);
      return;
    }
    onJsonLines(
      socket.on('close', () => closed || follow(true)),
      receiver(fleet, listener),
    );
    send({ type: 'subscribe' });
    send({ type: 'screens', attempts: screens });
  }

  void follow(true);
  return {
    watchScreens(attempts) {
      screens = attempts;
      send({ type: 'screens', attempts });
    },
    close() {
      closed = true;
      clearTimeout(retry);
      socket?.destroy();
    },
  };
}

function showStored(fleet: FleetPaths, listener: Listener): void {
  try {
    listener.view(storedAnswer(fleet, { type: 'status' }));
  } catch (error) {
    listener.problem(messageOf(error));
  }
}

function receiver(fleet: FleetPaths, listener: Listener): (value: unknown) => void {
  const build = viewBuilder();
  let hasAsked = false;
  return (value) => {
    const update = value as Update | Extract<Response<never>, { problem: unknown }>;
    if ('problem' in update) return listener.problem(update.problem.message);
    if (update.type === 'no-run') return listener.view(null);
    if (update.type === 'screen') return listener.screen?.(update.attempt, update.text);
    if (isOutdated(update)) {
      if (!hasAsked) handOver(fleet).catch((error) => listener.problem(messageOf(error)));
      hasAsked = true;
      return;
    }
    listener.view(build(update));
  };
}

/** Makes whole views of the updates of one connection. */
export function viewBuilder(): (update: Extract<Update, { type: 'view' }>) => FleetView {
  const units = new Map<string, UnitView>();
  let order: string[] = [];
  return (update) => {
    for (const unit of update.changed) units.set(unit.id, unit);
    order = update.order ?? order;
    return { ...update.rest, units: order.flatMap((id) => units.get(id) ?? []) };
  };
}
