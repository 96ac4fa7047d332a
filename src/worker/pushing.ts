import { refused } from '../core/problem.ts';
import { leaksIn } from '../git/leaks.ts';
import { learnCopies, learnEnvironment } from '../secrets/known.ts';
import type { Worker } from './worker.ts';

/** For git's wall, which asks before a builder's own push. `published` is what the remote has of the branch. */
export async function pushing({ brief }: Worker, [head = '', ...published]: string[]): Promise<void> {
  const { checkout, startSha, copied } = brief;
  learnEnvironment(process.env);
  learnCopies(checkout, copied);
  const [leak] = await leaksIn(checkout, { head, known: [startSha, ...published], copy: copied });
  if (leak) {
    throw refused(
      `panefleet: this push would publish ${leak.what}. Take it out of the history with git reset --soft, or go on without pushing.`,
    );
  }
}
