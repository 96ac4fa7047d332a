import { rmSync, statSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readUserConfig, userConfigFile } from '../config/read.ts';
import { messageOf } from '../core/problem.ts';
import { type Share, whyNoSeat } from '../core/rules/seats.ts';
import type { Env } from '../core/words.ts';
import { pathsIn, textOf } from '../files/if-there.ts';
import { PRIVATE, replaceFile } from '../files/replace.ts';
import { watchSaves } from '../ledger/saves.ts';
import { isRunning, type Root } from '../panes/processes.ts';
import { userFolders } from '../sandbox/home.ts';
import { logTrouble } from '../storage/log.ts';
import type { FleetPaths } from '../storage/paths.ts';

/** A fleet that waits says so at each tick. One that is frozen soon loses its turn, and keeps its panes. */
const TURN_MS = 3000;

/** `server` is the tmux server that has the panes, so that they count while no supervisor runs. */
type Claim = Share & { server: Root };

export type Seats = ReturnType<typeof openSeats>;

/**
 * A fleet's part in `maxPanes`. Each publishes its own count, and raises it before it reads the others'. So of two
 * that race, at least one sees the other's claim, and there is no lock for a frozen fleet to hold.
 */
export function openSeats(paths: FleetPaths) {
  const folder = join(userFolders(process.env as Env).state, 'panefleet/panes');
  const file = join(folder, `${paths.name}.json`);
  const server: Root = JSON.parse(textOf(paths.server) || '{}');
  /** The servers of other fleets that were found to have ended. */
  const ended = new Set<string>();
  let published: Share | undefined;
  let cap = readCap(undefined);
  const saves = watchSaves(userConfigFile(), (settled) => {
    if (!settled && !textOf(userConfigFile()).trim()) return false;
    cap = readCap(cap);
    return true;
  });

  function publish(share: Share): void {
    if (share.panes === published?.panes && share.waitsSince === published.waitsSince) return;
    if (share.panes === 0 && share.waitsSince === null) rmSync(file, { force: true });
    else replaceFile(file, JSON.stringify({ ...share, server }), PRIVATE);
    published = share;
  }

  function others(): Share[] {
    return pathsIn(folder).flatMap((path) => {
      const text = path !== file && /^[^.].*\.json$/.test(basename(path)) ? textOf(path) : '';
      if (!text) return [];
      const claim: Claim = JSON.parse(text);
      const key = JSON.stringify(claim.server);
      if (ended.has(key)) return [];
      isRunning(claim.server).then(
        (runs) => runs || ended.add(key),
        () => {},
      );
      const isAwake = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < TURN_MS;
      return { panes: claim.panes, waitsSince: isAwake ? claim.waitsSince : null };
    });
  }

  return {
    claim(panes: number): string | null {
      saves.refresh();
      if ('problem' in cap) return `maxPanes cannot be read: ${cap.problem}`;
      const { maxPanes } = cap;
      if (maxPanes === null) return null;
      const mine = { panes, waitsSince: published?.waitsSince ?? null };
      try {
        // A claim that is sure to fail would only keep another fleet's from passing.
        const why = whyNoSeat(maxPanes, mine, others());
        if (why) return why;
        publish({ ...mine, panes: panes + 1 });
        const lost = whyNoSeat(maxPanes, mine, others());
        if (!lost) publish({ panes: panes + 1, waitsSince: null });
        return lost;
      } catch (error) {
        return `maxPanes cannot be held: ${messageOf(error)}`;
      }
    },
    /** Says how things stand after a step. With no cap too, so that one which is set later counts these panes. */
    settle(panes: number, waits: boolean): void {
      try {
        publish({ panes, waitsSince: waits ? (published?.waitsSince ?? Date.now()) : null });
        if (waits) utimesSync(file, new Date(), new Date());
      } catch (error) {
        if (published) logTrouble('counting panes for maxPanes', error);
      }
    },
    close: saves.close,
  };
}

type Cap = { maxPanes: number | null } | { problem: string };

/** While the file is broken, the last good cap stays. */
function readCap(last: Cap | undefined): Cap {
  try {
    return { maxPanes: readUserConfig().maxPanes };
  } catch (error) {
    return last && 'maxPanes' in last ? last : { problem: messageOf(error) };
  }
}
