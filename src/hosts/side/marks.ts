import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { textOf } from '../../files/if-there.ts';
import { storeFile } from '../../storage/files.ts';
import type { FleetPaths } from '../../storage/paths.ts';

export const marksOf = (paths: FleetPaths): string[] => [idOfFolder(paths), idOfSystem(paths)];

function idOfFolder({ state }: FleetPaths): string {
  const file = join(state, '.id');
  if (!textOf(file)) storeFile(file, randomUUID());
  return textOf(file);
}

/** Machines of one image may share a name, containers share a boot, and two users share both. Only Linux names its boot. */
const idOfSystem = ({ root }: FleetPaths): string =>
  [hostname(), textOf('/proc/sys/kernel/random/boot_id').trim(), root].join(' ');
