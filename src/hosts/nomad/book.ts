import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import { textOf } from '../../files/if-there.ts';
import { storeFile } from '../../storage/files.ts';
import type { FleetPaths } from '../../storage/paths.ts';

const MOST_PLACES = 1000;

const placeSchema = z.object({ node: z.string(), nodeName: z.string(), berth: z.string() });

const entrySchema = z.object({
  id: z.string(),
  cluster: z.string(),
  holds: z.enum(['nothing', 'work', 'recovery']),
  unit: z.string().optional(),
  /** Until then, that Nomad does not have the job says nothing. */
  accepted: z.boolean(),
  allocation: z.string().optional(),
  place: placeSchema.optional(),
});

const fileSchema = z.object({
  owner: z.string(),
  id: z.string(),
  entries: z.array(z.tuple([z.string(), entrySchema])),
  places: z.array(z.tuple([z.string(), placeSchema])),
});

export type Entry = z.infer<typeof entrySchema>;
export type Place = z.infer<typeof placeSchema>;
export type Book = ReturnType<typeof openBook>;

/**
 * The jobs that a pool wants, by name, and where each unit's last builder ran. A job is entered before it is
 * submitted, so one that has the pool's id and no entry is nobody's. The id is random, since two people may
 * keep their repositories at one path, and a copy of the repository gets its own.
 */
export function openBook(paths: FleetPaths, pool: string) {
  const file = join(paths.state, '.pools', `${pool}.json`);
  const text = textOf(file);
  const found = text ? fileSchema.parse(JSON.parse(text)) : undefined;
  const kept = found?.owner === paths.name ? found : undefined;
  const id = kept?.id ?? randomBytes(6).toString('hex');
  const entries = new Map(kept?.entries);
  const places = new Map(kept?.places);
  const contents = () => ({
    owner: paths.name,
    id,
    entries: [...entries],
    places: [...places].slice(-MOST_PLACES),
  });
  return { id, entries, places, save: (): void => storeFile(file, JSON.stringify(contents())) };
}
