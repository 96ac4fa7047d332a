import { existsSync } from 'node:fs';
import { messageOf, refused } from '../core/problem.ts';
import type { Kept } from '../core/records.ts';
import { serially } from '../core/serially.ts';
import { isUnfilled } from './checkout.ts';
import { discard, emptyTrash } from './discard.ts';
import { isVacant, leftoverGitDir, linkedGitDir } from './layout.ts';
import type { Repository } from './repository.ts';
import { setHandMadeAside, setStashAside } from './set-aside.ts';
import { giveUp, type Spares } from './spares.ts';
import { reasonToKeep, type Safety } from './unsaved.ts';

export type RetireRequest = Safety & {
  path: string;
  spares?: Spares;
  /** Is called once the worktree is found safe to remove. Returns whether it took long enough for that to have changed. */
  beforeRemoval?: () => Promise<boolean>;
};

/**
 * Removes a unit's worktree, or says why it is kept: it holds what is found nowhere else. The branch stays, and so
 * do hand-made files that git ignores, in a folder beside it. Throws for a path that is no worktree of ours.
 */
export function retireWorktree(repo: Repository, request: RetireRequest): Promise<Kept | null> {
  const { path } = request;
  return serially(path, async () => {
    const gitDir = linkedGitDir(repo, path) ?? (isVacant(path) ? leftoverGitDir(repo, path) : null);
    if (!gitDir && existsSync(path)) {
      throw refused(`${path} is not a linked worktree of this repository, so it was left alone.`);
    }
    try {
      const reason = async () => gitDir && reasonToKeep(repo, { path, gitDir }, request);
      const why = (await reason()) || ((await request.beforeRemoval?.()) && (await reason()));
      if (why) return { why, failed: false };
      if (gitDir) await setStashAside(repo, { path, gitDir });
      if (gitDir && !isUnfilled({ path, gitDir })) await setHandMadeAside(repo, { path, gitDir });
      if (gitDir) giveUp(repo, path, request.spares);
      await (gitDir ? discard(repo, { path, gitDir }) : emptyTrash(repo, path));
      return null;
    } catch (error) {
      return { why: `its removal failed: ${messageOf(error)}`, failed: true };
    }
  });
}
