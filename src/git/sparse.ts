import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Checkout, hasIndex } from './checkout.ts';
import { git } from './run.ts';

const WHOLE = ['core.sparseCheckout=true', 'core.sparseCheckoutCone=false', 'index.sparse=false'];

/**
 * `git worktree add` hands on the sparse patterns of the user's checkout. With none, git takes the whole commit,
 * whatever its config says. `sparse-checkout disable` is of no use here: it writes to the config that all share.
 */
export async function makeWhole({ path, gitDir }: Checkout, signal?: AbortSignal): Promise<void> {
  const patterns = join(gitDir, 'info', 'sparse-checkout');
  if (!existsSync(patterns)) return;
  if (hasIndex(gitDir)) {
    writeFileSync(patterns, '/*\n');
    await git(path, [...WHOLE.flatMap((each) => ['-c', each]), 'sparse-checkout', 'reapply'], { signal });
  }
  rmSync(patterns);
}
