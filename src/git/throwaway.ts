import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { refused } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import { type Checkout, fill, hasIndex, outwaitOrphan } from './checkout.ts';
import { checkCopySources, copyInto } from './copies.ts';
import { discard, emptyTrash, REMOVED } from './discard.ts';
import { entriesOf, isVacant, leftoverGitDir, linkedGitDir } from './layout.ts';
import { register } from './register.ts';
import type { Repository } from './repository.ts';
import { ensureSubmodules } from './submodules.ts';

export type ThrowawayRequest = { path: string; sha: string; copy?: string[]; signal?: AbortSignal };

const THROWAWAY = 'panefleet-throwaway';

/** A fresh detached checkout of one commit. An earlier throwaway at that path is replaced. */
export function openThrowaway(
  repo: Repository,
  { path, sha, copy = [], signal }: ThrowawayRequest,
): Promise<Checkout & { warnings: string[] }> {
  return serially(path, async () => {
    checkCopySources(repo, copy);
    if (existsSync(path)) await clear(repo, path);
    const checkout = await register(repo, path, { sha }).catch(async () => {
      // Git still knows a throwaway whose folder was deleted.
      await clear(repo, path);
      return register(repo, path, { sha });
    });
    writeFileSync(join(checkout.gitDir, THROWAWAY), '');
    await fill(checkout, signal);
    const warnings = await ensureSubmodules(repo, checkout, signal);
    await copyInto(repo, checkout, copy, signal);
    return { ...checkout, warnings };
  });
}

/** Removes a throwaway checkout with all that is in it, if it is there. Refuses anything else. */
export function removeThrowaway(repo: Repository, path: string): Promise<void> {
  return serially(path, () => clear(repo, path));
}

/** The names of the throwaways in a folder, those whose removal was cut short too. */
export function throwawaysIn(folder: string): string[] {
  const names = entriesOf(folder).filter((name) => !name.startsWith('.'));
  return [...new Set(names.map((name) => name.replace(REMOVED, '')))];
}

async function clear(repo: Repository, path: string): Promise<void> {
  const vacant = isVacant(path);
  const gitDir = linkedGitDir(repo, path) ?? (vacant ? leftoverGitDir(repo, path) : null);
  const halfMade = vacant && !(gitDir && hasIndex(gitDir));
  if (!halfMade && !(gitDir && existsSync(join(gitDir, THROWAWAY)))) {
    throw refused(`${path} is not a throwaway checkout, so it was left alone. Move it away, then try again.`);
  }
  if (gitDir) {
    await outwaitOrphan(gitDir);
    await discard(repo, { path, gitDir });
  } else {
    rmSync(path, { recursive: true, force: true });
    await emptyTrash(repo, path);
  }
}
