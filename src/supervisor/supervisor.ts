import type { Socket } from 'node:net';
import { basename } from 'node:path';
import { failed, unhandled } from '../core/problem.ts';
import { fleetView } from '../core/view/fleet.ts';
import { answerQuery } from '../core/view/queries.ts';
import type { FleetView } from '../core/view/types.ts';
import type { CommandMessage, Message, Reply } from '../protocol/messages.ts';
import { logTrouble } from '../storage/log.ts';
import { answerFromJournal, lastTranscript } from '../storage/queries.ts';
import { refuseWorker, takeCommand } from './commands/intake.ts';
import type { Services } from './context.ts';
import { holdCurrentRun } from './current-run.ts';
import { startNotifier } from './notifier.ts';
import { startPublisher } from './publisher.ts';
import { peek, streamScreens } from './screens.ts';

/** Why a supervisor ends: for good, with its panes and tmux; or only to make way for another. */
export type Leaving = 'stop' | 'make-way';

/** Answers clients. */
export function supervise(services: Services, leave: (why: Leaving) => void) {
  const notifier = startNotifier(services);
  const publisher = startPublisher(currentView, notifier);
  const current = holdCurrentRun(services, {
    onChange: publisher.changed,
    onOpen() {
      notifier.skip(currentView());
      publisher.changed();
    },
  });
  const streams = new WeakMap<Socket, () => void>();
  /** For each command under way, the function that fails it. */
  const underWay = new Set<(problem: Error) => void>();
  let leaving = false;

  function currentView(): FleetView | null {
    const active = current.now();
    return active && fleetView(active.store.run, active.around());
  }

  /** Left unanswered, a client sends its command again, to the supervisor that comes next. */
  async function command(message: CommandMessage): Promise<Reply | undefined> {
    const run = (await current.settled())?.store.run;
    if (leaving) return undefined;
    refuseWorker(services, run, message);
    if (message.command.type === 'stop') return stop(message);
    if (message.build !== basename(import.meta.dirname)) {
      leaving = true;
      return void leave('make-way');
    }
    return new Promise((resolve, reject) => {
      underWay.add(reject);
      void takeCommand(services, current, message)
        .then(resolve, reject)
        .finally(() => underWay.delete(reject));
    });
  }

  async function stop(message: CommandMessage): Promise<Reply> {
    leaving = true;
    const [reply, servers] = await Promise.all([
      takeCommand(services, current, message),
      services.workplace.dev.stop().catch((error) => logTrouble('stopping the dev servers', error)),
    ]);
    // Their clients would otherwise start the next supervisor, and undo the stop.
    for (const fail of underWay)
      fail(failed('The fleet was stopped before this was done.\nTo go on: panefleet resume'));
    setImmediate(leave, 'stop');
    const ended = (servers ?? []).map((unit) => `The dev server of ${unit} is stopped.\n`);
    return { ...reply, message: ended.join('') + reply.message };
  }

  async function handle(message: Message, socket: Socket): Promise<unknown> {
    if (message.type === 'command') return command(message);
    const active = await current.settled();
    switch (message.type) {
      case 'query':
        return active
          ? answerQuery(active.store.run, active.around(), message.query, Date.now())
          : answerFromJournal(services.paths, message.query);
      case 'peek':
        return active
          ? peek(active, message.unit, message.colour)
          : lastTranscript(services.paths, message.unit);
      case 'visit':
        if (!active) throw failed('The run is not open.\nTo see why: panefleet status');
        return (await import('./hosts/visits.ts')).serveVisit(active, message.unit, message.wish, socket);
      case 'subscribe':
        socket.on('close', () => streams.get(socket)?.());
        return publisher.add(socket);
      case 'screens':
        streams.get(socket)?.();
        if (active && !socket.destroyed) streams.set(socket, streamScreens(active, socket, message.attempts));
        return undefined;
      default:
        return unhandled(message);
    }
  }

  return {
    handle,
    current,
    async close(): Promise<void> {
      leaving = true;
      await current.close();
    },
  };
}
