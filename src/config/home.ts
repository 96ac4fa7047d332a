import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isWithin } from '../core/paths.ts';
import { badInput } from '../core/problem.ts';
import { realPath } from '../git/layout.ts';
import { tryGit } from '../git/run.ts';
import { isBare, isPersonsWorktree } from '../git/standing.ts';
import type { Home } from '../storage/home.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { configFile, readConfig } from './read.ts';

/**
 * The home of a run that is started from `cwd`: the nearest folder above it that has a panefleet.json. A linked
 * worktree with none goes by the main checkout's. From anywhere else, such as a unit's worktree, the home stays.
 */
export async function homeAt(paths: FleetPaths, cwd: string): Promise<Home> {
  const { main, commonDir } = paths;
  const here = realPath(cwd);
  const top = await topOf(here, main);
  if (top !== main && !isPersonsWorktree(commonDir, top)) return { root: paths.root, folder: paths.folder };
  for (const root of isBare(commonDir) ? [top] : [top, main]) {
    for (let folder = relative(top, here) || '.'; ; folder = dirname(folder)) {
      if (existsSync(configFile(join(root, folder)))) return { root, folder: folder === '.' ? '' : folder };
      if (folder === '.') break;
    }
  }
  return { root: isBare(commonDir) ? top : main, folder: '' };
}

/** For one who adds a unit from where another folder's config would apply. Empty if it is the run's. */
export async function otherConfigNote(paths: FleetPaths, cwd: string): Promise<string> {
  const { root, folder } = await homeAt(paths, cwd);
  const file = configFile(join(root, folder));
  if (folder === paths.folder || !existsSync(file)) return '';
  return `\nThis run belongs to ${paths.home}, so ${file} does not apply. For a run that obeys it, and takes over the units: panefleet init`;
}

async function topOf(folder: string, main: string): Promise<string> {
  if (folder === main) return main;
  const { stdout } = await tryGit(folder, ['rev-parse', '--show-toplevel']);
  return stdout ? realPath(stdout.replace(/\n$/, '')) : '/';
}

/** A config that cannot be read is reported by whoever needs all of it. */
export function worktreesAsked({ root, folder }: Home): string | undefined {
  try {
    return readConfig(join(root, folder)).worktrees;
  } catch {
    return undefined;
  }
}

/** Throws unless checkouts can be made where these paths would have them. */
export function requirePlace({ root, main, home, checkouts }: FleetPaths): void {
  const place = checkouts('');
  const mend = `Name another folder in ${configFile(home)}, as in { "worktrees": "~/worktrees" }`;
  if (isWithin(place, root) || isWithin(place, main))
    throw badInput(
      `Checkouts cannot lie inside yours, at ${place}: their tools would find your files above them.\n${mend}`,
    );
  let nearest = place;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    accessSync(`${nearest}/`, constants.W_OK | constants.X_OK);
  } catch {
    throw badInput(
      `No checkout can be made in ${place}, because ${nearest} is no folder that you can write to.\n${mend}`,
    );
  }
}
