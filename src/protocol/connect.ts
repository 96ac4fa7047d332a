import { connect, type Socket } from 'node:net';
import type { FleetPaths } from '../storage/paths.ts';

/** A connection to the supervisor, or `null` if none is listening. */
export function tryConnect(fleet: FleetPaths): Promise<Socket | null> {
  return new Promise((resolve) => {
    const socket = connect(fleet.socket, () => resolve(socket)).on('error', () => resolve(null));
  });
}
