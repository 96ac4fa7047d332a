import type { CheckLines } from '../core/check-lines.ts';
import type { Config, SavedConfig } from '../core/config.ts';
import { inFolder } from '../core/in-folder.ts';
import { messageOf } from '../core/problem.ts';
import { NO_LINES, withLines } from '../core/project.ts';
import { expandCopies, globsAmong } from '../git/copies.ts';
import { linesAt } from '../git/project.ts';
import type { FleetPaths } from '../storage/paths.ts';

/** The project's own commands at a commit of BASE. With a `fault`, they are those of an earlier one. */
type Found = { sha: string; lines: CheckLines; fault?: string };

/** `expandedAt` is when the globs of `copy` were matched, and `Infinity` where it has none. */
export type Resolved = { config: Config; found: Found; expandedAt: number };

/** Fills in what a saved config leaves to the repository: the project's commands at `sha`, and the files of `copy`. */
export async function resolveConfig(
  { root, home, folder }: FleetPaths,
  saved: SavedConfig,
  sha: string | undefined,
  last: Found = { sha: '', lines: NO_LINES },
): Promise<Resolved> {
  const found = saved.checks === undefined && sha && sha !== last.sha ? await findAt(home, sha, last) : last;
  const lined = inFolder(withLines(saved, found.lines), folder);
  const copy = await expandCopies(root, lined.copy);
  const expandedAt = globsAmong(root, lined.copy).length > 0 ? performance.now() : Infinity;
  return { config: { ...lined, copy }, found, expandedAt };
}

const findAt = (home: string, sha: string, last: Found): Promise<Found> =>
  linesAt(home, sha).then(
    (lines) => ({ sha, lines }),
    (error) => ({ ...last, fault: `BASE cannot be read: ${messageOf(error)}` }),
  );
