import type { PreparedCommand } from '../../core/inputs.ts';
import { failed, refused } from '../../core/problem.ts';
import { isHeld } from '../../core/rules/incidents.ts';
import { whyMergesWait } from '../../core/rules/merges.ts';
import type { Run } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import { branchHead } from '../../git/branches.ts';
import { promote } from '../../git/promote.ts';
import type { Context } from '../context.ts';
import type { Said } from './carry-out.ts';

// The two ways between BASE and the default branch. Both are a person's acts, never autopilot's.

export async function syncBase(
  { paths, store }: Context,
  put: (command: PreparedCommand) => void,
): Promise<Said> {
  const { defaultBranch } = requireLocal(store.run);
  const sha = await branchHead(paths.root, defaultBranch);
  if (!sha) throw failed(`There is no branch ${defaultBranch} to merge into BASE.`);
  put({ type: 'sync', sha });
  await store.until((run) => !run.sync || whyMergesWait(run) !== null);
  const { sync, synced } = store.run;
  if (sync) return { status: 3, message: `The sync waits: ${whyMergesWait(store.run)}.` };
  if (synced?.ok) return { status: 0, message: `${synced.text}.` };
  return {
    status: 1,
    message: `Not synced, and BASE is as it was: ${synced?.text}\nMerge ${defaultBranch} into it by hand, then: panefleet ack`,
  };
}

export async function promoteBase({ paths, store }: Context, by: string): Promise<Said> {
  const { base, baseSha, defaultBranch: into } = requireLocal(store.run);
  if (isHeld(store.run, 'merges')) throw refused(`Nothing was promoted: ${whyMergesWait(store.run)}`);
  const result = await promote(paths, { sha: baseSha, into, message: `Merge ${base} into ${into}` });
  switch (result.kind) {
    case 'blocked':
      throw refused(result.why);
    case 'conflict':
      throw refused(
        `${base} conflicts with ${into} in ${result.files.join(', ')}. Nothing was changed.\nTo resolve it yourself: git merge ${base}`,
      );
    case 'contained':
      return { status: 0, message: `${into} has all of ${base} already.` };
    case 'promoted': {
      const text = `${base} (${shortSha(baseSha)}) is merged into ${into}, now at ${shortSha(result.commit)}`;
      store.insist({ type: 'noted', unit: null, text: `promoted by ${by}: ${text}` });
      return { status: 0, message: `${text}.` };
    }
  }
}

function requireLocal(run: Run): Run {
  if (run.delivery === 'local') return run;
  throw refused(
    `Under ${run.delivery} delivery BASE is the remote's ${run.base}, so there is nothing to sync or promote.`,
  );
}
