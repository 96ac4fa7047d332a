import { badInput, refused } from '../../core/problem.ts';
import { shortSha } from '../../core/text.ts';
import {
  branchHead,
  defaultBranch,
  ensureBranch,
  findCommit,
  isBranchName,
  resolveCommit,
} from '../../git/branches.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import type { Base, Init } from './base.ts';

/** Finds or cuts the integration branch of a new run. */
export async function localBase(
  { root, checkouts }: FleetPaths,
  id: string,
  { base = `${id}/integration`, from, cwd }: Init,
  forkPoint?: string | null,
): Promise<Base> {
  // The HEAD of a unit's worktree is unreviewed work, so only --from makes it a start.
  const here = from === undefined && cwd.startsWith(`${checkouts('')}/`) ? root : cwd;
  const [fromSha, main, valid, existing] = await Promise.all([
    resolveCommit(here, from ?? 'HEAD'),
    defaultBranch(root),
    isBranchName(root, base),
    branchHead(root, base),
  ]);
  if (!valid) throw badInput(`"${base}" is not a valid branch name.\nGive another with --base.`);
  if (base === main) {
    throw refused(
      `Under local delivery BASE cannot be the default branch, ${main}.\nLeave out --base; panefleet promote brings the work to ${main}.`,
    );
  }
  if (from !== undefined && existing && existing !== fromSha) {
    throw refused(
      `The branch ${base} exists already, at ${shortSha(existing)} and not at ${from}.\nLeave out --from, or give another --base.`,
    );
  }
  if (existing) return { base, baseSha: existing, defaultBranch: main };
  if (await findCommit(root, base)) {
    throw badInput(
      `${base} is no local branch, and one of that name would hide it.\nTo start from it: panefleet init --from ${base}`,
    );
  }
  // As with git switch, the name of a remote's branch means that branch.
  const implied = async () =>
    (await findCommit(root, `refs/remotes/origin/${base}`)) ?? (forkPoint && findCommit(root, forkPoint));
  const sha = (from === undefined && (await implied())) || fromSha;
  return { base, baseSha: await ensureBranch(root, base, sha), defaultBranch: main };
}
