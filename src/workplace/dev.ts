import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { personsEnvironment } from '../checks/persons-environment.ts';
import { slotEnv } from '../checks/slots.ts';
import { findDevLine } from '../core/dev-line.ts';
import { failed } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import type { DevView } from '../core/view/types.ts';
import type { Env } from '../core/words.ts';
import { pathsIn, textOf } from '../files/if-there.ts';
import { capturePane } from '../panes/capture.ts';
import { closePane } from '../panes/close.ts';
import type { Exit } from '../panes/exit.ts';
import { pressKeys } from '../panes/input.ts';
import { labelPane, launchPane, listPanes } from '../panes/launch.ts';
import { logTrouble } from '../storage/log.ts';
import { worktreeOf } from '../storage/places.ts';
import { type Address, findAddress } from './dev-address.ts';
import type { Machine } from './places.ts';
import type { DevListener, DevServers, UnitRef } from './visiting.ts';

type Server = UnitRef & {
  marker: string;
  address: Address | null;
  isStopping: boolean;
  unwatch?: () => void;
  /** `null` where its pane was closed from outside. */
  exit?: Exit | null;
};

const LOOK_EVERY_MS = 500;
/** How long `start` waits for an address. */
const START_MS = 10_000;
/** What a server gets after Ctrl-c, as to bring its containers down. */
const GRACE_MS = 10_000;

/** No attempt's marker has a slash. */
const DEV_MARKER = /^[^/]+-dev\/([^/]+)\/([^/]+)$/;

export const isDevMarker = (marker: string): boolean => DEV_MARKER.test(marker);

/** A person's dev servers, one to a worktree. tmux alone knows of them, so none comes back after a stop. */
export function devServers({ paths, tmux, watcher }: Machine): DevServers {
  const servers = new Map<string, Server>();
  const markerOf = ({ home, unit }: UnitRef): string => `${paths.name}-dev/${home}/${unit}`;
  const viewOf = ({ marker, address }: Server): DevView => ({ marker, address: address?.url ?? null });
  const isRunning = (server: Server): boolean => servers.get(server.marker) === server;
  let listener: DevListener | undefined;

  function enter({ home, unit }: UnitRef): Server {
    const server = { home, unit, marker: markerOf({ home, unit }), address: null, isStopping: false };
    servers.set(server.marker, server);
    return server;
  }

  function follow(server: Server): void {
    const onEnd = (exit: Exit | null): void => {
      server.exit = exit;
      if (!server.isStopping) close(server).catch((error) => logTrouble('closing a dev server', error));
    };
    const watch = { text: false, onScreen() {}, onExit: onEnd, onVanish: () => onEnd(null) };
    server.unwatch = watcher.watch(server.marker, watch);
    seekAddress(server).catch((error) => logTrouble('reading a dev server', error));
    listener?.changed();
  }

  async function seekAddress(server: Server): Promise<void> {
    const { PORT: port } = await slotEnv(paths, worktreeOf(paths, server), server.unit);
    let output = '';
    for (let readAt = 0; isRunning(server) && !server.address?.isOwn; await sleep(LOOK_EVERY_MS)) {
      if (!server.address && watcher.mayHavePrinted(server.marker, readAt)) {
        readAt = Date.now();
        output = (await capturePane(tmux, server.marker, { history: 'all' })) ?? '';
      }
      const found = await findAddress(output, port);
      const isNews = found?.url !== server.address?.url;
      server.address = found;
      if (!isNews) continue;
      await labelPane(tmux, server.marker, `${server.unit} dev · ${found?.url}`);
      listener?.changed();
    }
  }

  async function close(server: Server): Promise<void> {
    const { home, unit, marker, exit, isStopping } = server;
    const transcript = paths.transcript(home, `${unit}.dev`);
    const { survivors } = await serially(marker, async () =>
      isRunning(server) ? closePane(tmux, { marker, transcript }) : { survivors: [] },
    );
    if (!isRunning(server)) return;
    server.unwatch?.();
    servers.delete(marker);
    listener?.changed();
    if (exit && !isStopping) listener?.ended(unit, { ...exit, transcript });
    if (survivors.length > 0)
      throw failed(`Processes of the dev server would not end: ${survivors.join(', ')}`);
  }

  async function launch(ref: UnitRef, line: string, given: Env): Promise<Server> {
    const server = enter(ref);
    const { marker, unit } = server;
    const checkout = worktreeOf(paths, ref);
    const cwd = join(checkout, paths.folder);
    try {
      const env = await personsEnvironment(paths, checkout, unit, given);
      const argv = ['/bin/sh', '-c', line];
      await serially(marker, () => launchPane(tmux, { key: `${unit} dev`, marker, cwd, argv, env }));
    } catch (error) {
      servers.delete(marker);
      throw error;
    }
    follow(server);
    return server;
  }

  async function stop(server: Server): Promise<void> {
    server.isStopping = true;
    if (await pressKeys(tmux, server.marker, 'C-c')) await until(() => server.exit !== undefined, GRACE_MS);
    await close(server);
  }

  return {
    async adopt(given) {
      listener = given;
      for (const { marker } of await listPanes(tmux)) {
        const [, home, unit] = DEV_MARKER.exec(marker) ?? [];
        if (home && unit && !servers.has(marker)) follow(enter({ home, unit }));
      }
    },
    async usualLine(ref) {
      const files = pathsIn(join(worktreeOf(paths, ref), paths.folder));
      const read = (file: string) => (basename(file) === 'package.json' ? textOf(file) : '');
      return findDevLine(new Map(files.map((file) => [basename(file), read(file)])));
    },
    async start(ref, line, env) {
      const running = servers.get(markerOf(ref));
      const server = running ?? (await launch(ref, line, env));
      // One that prints an address and then fails, as on a port in use, has not started.
      const settledAt = performance.now() + 3 * LOOK_EVERY_MS;
      const isUp = () => server.address?.isOwn || (server.address && performance.now() > settledAt);
      if (!running) await until(() => !isRunning(server) || (!server.exit && Boolean(isUp())), START_MS);
      const transcript = paths.transcript(ref.home, `${ref.unit}.dev`);
      if (isRunning(server)) return viewOf(server);
      return { status: null, signal: null, lastLines: [], ...server.exit, transcript };
    },
    async stop(ref) {
      const chosen = [...servers.values()].filter(({ marker }) => !ref || marker === markerOf(ref));
      await Promise.all(chosen.map(stop));
      return chosen.map(({ unit }) => unit);
    },
    of(ref) {
      const server = servers.size > 0 ? servers.get(markerOf(ref)) : undefined;
      return server && viewOf(server);
    },
  };
}

async function until(holds: () => boolean, ms: number): Promise<void> {
  for (const deadline = performance.now() + ms; !holds() && performance.now() < deadline; ) await sleep(25);
}
