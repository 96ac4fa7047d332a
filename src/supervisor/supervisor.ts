import type { Socket } from 'node:net';
import { userInfo } from 'node:os';
import { basename } from 'node:path';
import { commandSchema } from '../core/commands.ts';
import type { Order } from '../core/inputs.ts';
import { badInput, failed } from '../core/problem.ts';
import { describeCap } from '../core/rules/slots.ts';
import { counted } from '../core/text.ts';
import { fleetView } from '../core/view/fleet.ts';
import { type Campaign, openCampaign } from './campaign.ts';
import type { Host } from './context.ts';
import { currentRun } from './files.ts';
import { logTrouble } from './log.ts';
import { startNotifier } from './notifier.ts';
import { type Init, planRun, requireAtRest } from './orders/init.ts';
import { obey, unitsNamedIn } from './orders/obey.ts';
import { ledgerOf } from './places.ts';
import type { Reply, Request } from './protocol.ts';
import { startPublisher } from './publisher.ts';
import { answer, answerFromJournal, lastTranscript } from './queries.ts';
import { peek, streamScreens } from './screens.ts';

/** Why a supervisor ends: for good, with its panes and tmux; or only to make way for another. */
export type Leaving = 'stop' | 'make-way';

/** Commands whose client's environment the unit's panes and checks get. */
const STARTS_WORK = ['dispatch', 'respawn', 'review', 'triage', 'merge'];

/** Holds the current run, and answers clients. */
export function supervise(host: Host, leave: (why: Leaving) => void) {
  const { paths, settings } = host;
  const notifier = startNotifier(host);
  const currentView = () => campaign && fleetView(campaign.store.run, campaign.around());
  const publisher = startPublisher(currentView, notifier);
  const streams = new WeakMap<Socket, () => void>();
  let campaign: Campaign | null = null;
  let changing: Promise<unknown> = Promise.resolve();
  let leaving = false;
  /** For each command under way, the function that fails it. */
  const underWay = new Set<(problem: Error) => void>();

  /** Opening, starting and closing a run happen one at a time. */
  function inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
    const result = changing.then(change);
    changing = result.catch(() => {});
    return result;
  }

  async function openCurrent(): Promise<Campaign | null> {
    const id = campaign ? null : currentRun(paths);
    if (id) {
      campaign = await openCampaign(host, id, publisher.changed);
      notifier.skip(fleetView(campaign.store.run, campaign.around()));
      publisher.changed();
    }
    return campaign;
  }

  async function closeCurrent(): Promise<void> {
    await campaign?.close();
    campaign = null;
  }

  async function startRun(init: Init, request?: string): Promise<Campaign> {
    const old = await openCurrent();
    if (old && request && old.store.hasDone(request)) return old;
    requireAtRest(old?.store.run ?? null);
    const id = (await planRun(host, init, old?.store.run ?? null))(request);
    await closeCurrent();
    campaign = await openCampaign(host, id, publisher.changed);
    publisher.changed();
    return campaign;
  }

  async function stop(by: string): Promise<Reply> {
    leaving = true;
    const current = await inTurn(openCurrent).catch(() => null);
    const panes = current?.store.run.live.size ?? 0;
    try {
      current?.windDown();
      current?.workers.tick();
      current?.store.feed({ type: 'order', order: { type: 'stop' }, by });
      await current?.store.until(
        ({ live, landing }) => !landing && [...live.values()].every(({ stuck }) => stuck),
      );
    } catch (error) {
      // The panes are closed even where that cannot be recorded.
      logTrouble('stopping', error);
    }
    setImmediate(() => {
      // Left unanswered, a client would start the next supervisor, and undo the stop.
      for (const fail of underWay)
        fail(failed(`The fleet was stopped by ${by} before this was done.\nTo go on: panefleet resume`));
      leave('stop');
    });
    const stuck = [...(current?.store.run.live.values() ?? [])]
      .filter((attempt) => attempt.stuck)
      .map(({ unit }) => unit);
    if (stuck.length > 0)
      return {
        status: 1,
        message: `Stopped, but processes of ${stuck.join(', ')} would not end.\nFor their ids: panefleet status`,
        units: [],
      };
    return {
      status: 0,
      message: `Stopped, with ${counted(panes, 'pane')} closed and all work kept.\nTo go on: panefleet resume`,
      units: [],
    };
  }

  async function carryOut(request: Extract<Request, { type: 'command' }>): Promise<Reply> {
    const parsed = commandSchema.safeParse(request.command);
    if (!parsed.success)
      throw badInput(
        parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '),
      );
    const command = parsed.data;
    const by = request.env.USER ?? request.env.LOGNAME ?? userInfo().username;
    if (command.type === 'stop') return stop(by);
    await Promise.all([settings.settled(), campaign?.ledger.settled()]);
    if (command.type === 'autopilot' && command.on) {
      for (const { id, state } of campaign?.store.run.units.values() ?? [])
        if (state !== 'held') settings.forget(id);
    }
    settings.adopt(request.env, {
      units: STARTS_WORK.includes(command.type) ? unitsNamedIn(command) : [],
      autopilot: command.type === 'autopilot' ? command.on : undefined,
    });
    if (command.type === 'init') {
      const { run } = (await inTurn(() => startRun({ ...command, cwd: request.cwd }, request.id))).store;
      const carried = run.units.size > 0 ? `, ${counted(run.units.size, 'unit')} carried over` : '';
      return {
        status: 0,
        message: `Run ${run.id} started: BASE ${run.base}, cap ${describeCap(run.cap)}${carried}.\nIts ledger: ${ledgerOf(paths, run)}${run.incidents.map(({ text }) => `\n${text}`).join('')}`,
        units: [],
      };
    }
    const current = await inTurn(async () => (await openCurrent()) ?? startRun({ cwd: request.cwd }));
    settings.config();
    const order = (order: Order) => {
      if (!current.store.hasDone(request.id)) current.store.feed({ type: 'order', order, by }, request.id);
    };
    return obey(current, command, { by, cwd: request.cwd, request: request.id, order });
  }

  async function handle(request: Request, socket: Socket): Promise<unknown> {
    if (request.type === 'command') {
      // Left unanswered, the client sends its command again, to the supervisor that comes next.
      if (!leaving && request.build !== basename(import.meta.dirname) && request.command.type !== 'stop') {
        leaving = true;
        leave('make-way');
      }
      if (leaving) return undefined;
      return new Promise((resolve, reject) => {
        underWay.add(reject);
        void carryOut(request)
          .then(resolve, reject)
          .finally(() => underWay.delete(reject));
      });
    }
    await changing;
    switch (request.type) {
      case 'query':
        return campaign
          ? answer(campaign.store.run, campaign.around(), request.query)
          : answerFromJournal(paths, request.query);
      case 'peek':
        return campaign ? peek(campaign, request.unit, request.colour) : lastTranscript(paths, request.unit);
      case 'subscribe':
        socket.on('close', () => streams.get(socket)?.());
        return publisher.add(socket);
      case 'screens':
        streams.get(socket)?.();
        return void (
          campaign &&
          !socket.destroyed &&
          streams.set(socket, streamScreens(campaign, socket, request.attempts))
        );
    }
  }

  return {
    handle,
    open: () => inTurn(openCurrent),
    hasLostJournal: (): boolean => campaign !== null && !campaign.store.isInPlace(),
    hasRun: (): boolean => campaign !== null,
    configChanged: () => void campaign?.follow(),
    async close(): Promise<void> {
      leaving = true;
      await inTurn(closeCurrent);
    },
  };
}
