import type { RunView, UnitView } from '../../core/view/types.ts';
import { textOf } from '../../files/if-there.ts';
import { findCommit } from '../../git/branches.ts';
import { commitsBeyond, type DiffStat, diffStat } from '../../git/sizes.ts';
import { watchRefs } from '../../git/watch.ts';
import type { FleetPaths } from '../../storage/paths.ts';

/** Once a unit is merged BASE has all of its work, so it is measured against BASE as that stood just before. */
export async function sizeOf(
  root: string,
  { mergeCommit }: UnitView,
  head: string,
  run: RunView,
): Promise<DiffStat> {
  const before = mergeCommit && (await findCommit(root, `${mergeCommit}^`));
  return diffStat(root, before || run.baseSha, head);
}

/** Tells how far a branch is ahead of a commit, now and whenever it moves. Returns the function that stops it. */
export function watchLead(
  fleet: FleetPaths,
  branch: string,
  base: string,
  tell: (commits: number) => void,
): () => void {
  let seen = '';
  let latest = 0;
  function look(): void {
    // Builders move their own branches all the time. A loose ref says whether this one has moved, with no git.
    const ref = textOf(`${fleet.commonDir}/refs/heads/${branch}`);
    if (ref && ref === seen) return;
    seen = ref;
    const turn = ++latest;
    void commitsBeyond(fleet.root, base, branch)
      .catch(() => 0)
      .then((commits) => turn === latest && tell(commits));
  }
  const stop = watchRefs(fleet, look);
  look();
  return () => {
    latest++;
    stop();
  };
}
