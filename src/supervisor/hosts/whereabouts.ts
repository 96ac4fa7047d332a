import { join } from 'node:path';
import { isSame } from '../../core/config-change.ts';
import { textOf } from '../../files/if-there.ts';
import { storeFile } from '../../storage/files.ts';
import type { FleetPaths } from '../../storage/paths.ts';

/** How a host was reached, and the id of the folder that answered. */
type Whereabouts = { ssh: string | string[]; id: string };

/**
 * Whether a host's `ssh` was changed, since it was last up, to lead to another folder. That one would call the panes
 * of the first gone. A new folder at the same `ssh` is no such case: the old one was deleted, and its panes ended.
 */
export function leadsElsewhere(paths: FleetPaths, host: string, { ssh, id }: Whereabouts): boolean {
  const last = lastOf(paths, host);
  return last !== null && last.id !== id && !isSame(last.ssh, ssh);
}

export function noteWhereabouts(paths: FleetPaths, host: string, now: Whereabouts): void {
  if (!isSame(lastOf(paths, host), now)) storeFile(fileOf(paths, host), JSON.stringify(now));
}

const lastOf = (paths: FleetPaths, host: string): Whereabouts | null =>
  JSON.parse(textOf(fileOf(paths, host)) || 'null');

const fileOf = ({ state }: FleetPaths, host: string): string => join(state, '.machines', `${host}.json`);
