import type { Leftover } from '../../core/hosts/events.ts';
import { failed } from '../../core/problem.ts';
import { branchHead } from '../../git/branches.ts';
import { markerOf } from '../../storage/places.ts';
import type { Workplace, WorktreeRef } from '../../workplace/interface.ts';
import type { Job } from '../context.ts';
import { isRemote, jobOf } from './site.ts';
import { saveWork } from './worktrees.ts';

/** Clears away what a unit has left on a host. Returns the ref that keeps its work, if its branch lacks any. */
export async function salvage(job: Job, leftover: Leftover): Promise<string | null> {
  const { id, host, run, attempt, worktree } = leftover;
  const site = job.sites.of(host);
  const name = attempt ? jobOf(run, attempt.key) : id;
  const workplace = await site.recover(name, job.signal);
  if (workplace && attempt) await closeGivenUp(job, workplace, run, attempt, worktree);
  const ref = workplace && worktree && (await takeWork(job, workplace, worktree, id));
  await site.end(name);
  return ref;
}

async function closeGivenUp(
  { paths }: Job,
  workplace: Workplace,
  run: string,
  attempt: NonNullable<Leftover['attempt']>,
  worktree: WorktreeRef | null,
): Promise<void> {
  const ref = { run, key: attempt.key, marker: markerOf(paths, attempt) };
  const { survivors } = await workplace.close({ ...ref, pane: attempt.pane, worktree });
  if (survivors.length > 0) throw failed(`${survivors.join(', ')} would not end`);
  if (!worktree) await workplace.discard(ref);
}

async function takeWork(
  job: Job,
  workplace: Workplace,
  worktree: WorktreeRef,
  id: string,
): Promise<string | null> {
  if (isRemote(workplace)) {
    const ref = await saveWork(job, workplace, worktree, id);
    await workplace.abandon(worktree);
    return ref;
  }
  // On this machine its commits are on the branch, and what else it holds is within a person's reach.
  const head = await branchHead(job.paths.root, worktree.branch);
  const { copy } = job.settings.config();
  const kept = await workplace.retire({ ...worktree, safe: head ? [head] : [], copy });
  if (kept) throw failed(kept.why);
  return null;
}
