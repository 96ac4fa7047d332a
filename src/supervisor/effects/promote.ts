import { unhandled } from '../../core/problem.ts';
import type { Transfer } from '../../core/records.ts';
import { shortSha } from '../../core/text.ts';
import { promote } from '../../git/promote.ts';
import type { Job } from '../context.ts';

/** Merges that commit of BASE into the default branch. Done again, it finds it there. */
export async function promoteBase({ paths, store, signal }: Job, sha: string): Promise<Transfer> {
  const { base, defaultBranch: into } = store.run;
  const result = await promote(paths, { sha, into, message: `Merge ${base} into ${into}`, signal });
  switch (result.kind) {
    case 'blocked':
      return { kind: 'refused', text: result.why };
    case 'conflict': {
      const text = `${base} conflicts with ${into} in ${result.files.join(', ')}. Nothing was changed.`;
      return { kind: 'refused', text: `${text}\nTo resolve it yourself: git merge ${base}` };
    }
    case 'contained':
      return { kind: 'done', text: `${into} has all of ${base} already` };
    case 'promoted': {
      const text = `${base} (${shortSha(sha)}) is merged into ${into}, now at ${shortSha(result.commit)}`;
      return { kind: 'done', text };
    }
    default:
      return unhandled(result);
  }
}
