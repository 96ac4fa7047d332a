import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { badInput } from '../core/problem.ts';
import { oneLine } from '../core/text.ts';

/** A mission's folder in one checkout. */
export type Folder = { checkout: string; id: string };

/** What the clean-tree rule leaves aside. */
export const ASIDE = ['missions', 'ledgers', 'node_modules'];

/** A file's path from the root of the checkout, which is also how messages name it. */
export const pathIn = ({ id }: Folder, file: string): string => `missions/${id}/${file}`;

export function findFolder(checkout: string, name: string): Folder {
  // Tab completion gives the path rather than the id.
  const id = name.replace(/^(?:\.\/)?missions\/|\/(?:mission\.md)?$/g, '');
  const folder = listFolders(checkout).find((candidate) => candidate.id === id);
  if (folder) return folder;
  throw badInput(
    `There is no missions/${oneLine(id, 80)}/mission.md. To list the missions: panefleet mission status`,
  );
}

/** In the order in which people number them. Stray files and folders are no missions. */
export function listFolders(checkout: string): Folder[] {
  const missions = join(checkout, 'missions');
  if (!existsSync(missions)) return [];
  return readdirSync(missions)
    .filter((id) => ['mission.md', 'state.json'].some((file) => existsSync(`${missions}/${id}/${file}`)))
    .map((id) => ({ id, key: id.replace(/\d+/g, (digits) => digits.padStart(20, '0')) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ id }) => ({ checkout, id }));
}
