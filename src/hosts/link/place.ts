import { randomBytes } from 'node:crypto';
import { basename, join } from 'node:path';
import { textOf } from '../../files/if-there.ts';
import { storeFile } from '../../storage/files.ts';
import type { FleetPaths } from '../../storage/paths.ts';

/** The fleet's folder on a host, from its user's home. A leading dot would keep servers and test runners from the files. */
export const placeOn = (paths: FleetPaths, host: string): string =>
  join('panefleet-hosts', `${idOf(paths)}-${host}`);

/** It tells two people's clones apart on a shared account. A repository keeps it when it moves, and a copy gets its own. */
function idOf({ commonDir, main }: FleetPaths): string {
  const fileIn = (gitDir: string): string => join(gitDir, 'panefleet', '.hosts.json');
  const read = (gitDir: string): { id?: string; at?: string } => JSON.parse(textOf(fileIn(gitDir)) || '{}');
  const known = read(commonDir);
  if (known.id && known.at === commonDir) return known.id;
  const hasMoved = known.id && read(known.at ?? '').id !== known.id;
  const id =
    (hasMoved && known.id) || `${basename(main).replace(/\W+/g, '')}-${randomBytes(4).toString('hex')}`;
  storeFile(fileIn(commonDir), JSON.stringify({ id, at: commonDir }));
  return id;
}
