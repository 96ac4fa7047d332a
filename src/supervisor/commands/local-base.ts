import { existsSync } from 'node:fs';
import { modeOf } from '../../core/delivery/modes.ts';
import { badInput, refused } from '../../core/problem.ts';
import { targetOf } from '../../core/queue/transfers.ts';
import type { Run } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import {
  branchHead,
  defaultBranch,
  ensureBranch,
  findCommit,
  isAncestor,
  isBranchName,
  resolveCommit,
} from '../../git/branches.ts';
import { branchNamedBy, knownHeads } from '../../git/upstream.ts';
import { replayJournal } from '../../storage/journal.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import type { Base, Init } from './base.ts';
import { behindRemote } from './incoming.ts';

/** Finds or cuts the integration branch of a new run. */
export async function localBase(
  paths: FleetPaths,
  id: string,
  { base = `${id}/integration`, from, cwd }: Init,
  old: Run | null,
  forkPoint?: string | null,
): Promise<Base> {
  const { root, checkouts } = paths;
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
  if (existing)
    return {
      base,
      baseSha: existing,
      defaultBranch: main,
      cutFrom: targetOf(earlierRunOn(paths, base, old) ?? { defaultBranch: main }),
    };
  if (await findCommit(root, base)) {
    throw badInput(
      `${base} is no local branch, and one of that name would hide it.\nTo start from it: panefleet init --from ${base}`,
    );
  }
  // As with git switch, the name of a remote's branch means that branch.
  const implied = async () =>
    (await findCommit(root, `refs/remotes/origin/${base}`)) ?? (forkPoint && findCommit(root, forkPoint));
  const sha = (from === undefined && (await implied())) || fromSha;
  const named = sha === fromSha ? await branchNamedBy(here, from ?? 'HEAD') : null;
  // A run that builds on an earlier run's BASE has the same way home.
  const earlier = named && earlierRunOn(paths, named, old);
  const homeOf = (branch: string) => (earlier ? targetOf(earlier) : branch);
  const cutFrom = named && named !== base ? homeOf(named) : await branchWith(root, main, sha);
  return { base, baseSha: await ensureBranch(root, base, sha), defaultBranch: main, cutFrom };
}

/** The run whose BASE that branch was: the last one, or one that it is named for. */
function earlierRunOn(paths: FleetPaths, branch: string, old: Run | null): Run | null {
  if (branch === old?.base) return old;
  const id = /^([\w.-]+)\/integration$/.exec(branch)?.[1];
  const run = id && existsSync(paths.journal(id)) ? replayJournal(paths.journal(id)).run : null;
  return run?.base === branch ? run : null;
}

/** A tag or a commit belongs to the default branch only if that has it already: else promoting would bring more. */
async function branchWith(root: string, main: string, sha: string): Promise<string | null> {
  const known = await Promise.all((await knownHeads(root, main)).map((head) => isAncestor(root, sha, head)));
  return known.includes(true) ? main : null;
}

/** What a person should know at the start about where the work will go. */
export async function aboutTarget({ root }: FleetPaths, run: Run): Promise<string[]> {
  if (!modeOf(run).ownsBase) return [];
  const target = targetOf(run);
  if (!target) return ['BASE is cut from no branch, so promote will need --into.'];
  const unusual =
    target === run.defaultBranch ? [] : [`BASE is cut from ${target}, and promote brings the work there.`];
  return [...unusual, ...(await behindRemote(root, target, run.baseSha))];
}
