import { failed, refused } from '../../core/problem.ts';
import { whyMergesWait } from '../../core/queue/order.ts';
import { requireOwnBase } from '../../core/queue/transfers.ts';
import { branchHead } from '../../git/branches.ts';
import type { Context } from '../context.ts';
import { type Asker, done, type Said } from './asker.ts';

export async function syncBase({ paths, store }: Context, { put }: Asker): Promise<Said> {
  requireOwnBase(store.run);
  const { defaultBranch } = store.run;
  const sha = await branchHead(paths.root, defaultBranch);
  if (!sha) throw failed(`There is no branch ${defaultBranch} to merge into BASE.`);
  put({ type: 'sync', sha });
  await store.until((run) => !run.sync || whyMergesWait(run) !== null);
  const { sync, synced } = store.run;
  if (sync) return { status: 3, message: `The sync waits: ${whyMergesWait(store.run)}.` };
  if (synced?.kind === 'done') return { status: 0, message: `${synced.text}.` };
  return {
    status: 1,
    message: `Not synced, and BASE is as it was: ${synced?.text}\nMerge ${defaultBranch} into it by hand, then: panefleet ack`,
  };
}

export async function askToPromote({ store }: Context, { put }: Asker): Promise<Said> {
  // One that is under way is of an earlier BASE.
  await store.until((run) => !run.promotion);
  put({ type: 'promote' });
  await store.until((run) => !run.promotion);
  const { kind, text } = store.run.promoted ?? { kind: 'failed', text: 'Nothing was promoted.' };
  if (kind === 'done') return done(`${text}.`);
  throw { refused, failed }[kind](text);
}
