import type { CheckLines } from '../core/check-lines.ts';
import { messageOf } from '../core/problem.ts';
import { NO_LINES } from '../core/project.ts';
import { linesAt } from '../git/project.ts';

/** The project's own commands at a commit of BASE. With a `fault`, they are those of an earlier one. */
export type Found = { sha: string; lines: CheckLines; fault?: string };

export const NOT_LOOKED_FOR: Found = { sha: '', lines: NO_LINES };

export const findAgain = async (root: string, sha: string, found: Found): Promise<Found> =>
  sha === found.sha
    ? found
    : linesAt(root, sha).then(
        (lines) => ({ sha, lines }),
        (error) => ({ ...found, fault: `BASE cannot be read: ${messageOf(error)}` }),
      );
