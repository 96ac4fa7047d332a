import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { refused } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import { withoutLocalAttributes } from './attributes.ts';
import { type Checkout, hasIndex, outwaitOrphan } from './checkout.ts';
import { checkCopySources, copyInto } from './copies.ts';
import { discard, emptyTrash, LEFT, REMOVED, setTrashAside, Undeletable } from './discard.ts';
import { entriesOf, gitDirPointer, isVacant, leftoverGitDir, linkedGitDir, readLine } from './layout.ts';
import { register } from './register.ts';
import type { Repository } from './repository.ts';
import { fillFromSpare, giveUp, type Spares } from './spares.ts';
import { makeWhole } from './sparse.ts';
import { ensureSubmodules } from './submodules.ts';
import { configEnv, layered } from './variables.ts';

export type ThrowawayRequest = {
  path: string;
  sha: string;
  copy?: string[];
  signal?: AbortSignal;
  spares?: Spares;
  /** The git variables of whoever asked. */
  env?: NodeJS.ProcessEnv;
};

/** Lies in the git folder, and holds the commit that the checkout was made of. */
const THROWAWAY = 'panefleet-throwaway';
const AS_COMMITTED = { 'core.autocrlf': 'false', 'core.eol': 'lf' };

/** A fresh detached checkout of all of one commit, written by its own attributes. An earlier throwaway at that path is replaced. */
export function openThrowaway(
  repo: Repository,
  { path, sha, copy = [], signal, spares, env: theirs }: ThrowawayRequest,
): Promise<Checkout & { warnings: string[] }> {
  return serially(path, async () => {
    checkCopySources(repo, copy);
    if (existsSync(path)) await clear(repo, path);
    const checkout = await register(repo, path, { sha }).catch(async () => {
      // Git still knows a throwaway whose folder was deleted.
      await clear(repo, path);
      return register(repo, path, { sha });
    });
    writeFileSync(join(checkout.gitDir, THROWAWAY), sha);
    await makeWhole(checkout);
    await withoutLocalAttributes(repo.commonDir, (env) =>
      fillFromSpare(repo, checkout, {
        sha,
        spares,
        signal,
        env: layered(theirs, { ...env, ...configEnv(env, AS_COMMITTED) }),
      }),
    );
    const warnings = await ensureSubmodules(repo, checkout, { signal, env: theirs });
    await copyInto(repo, checkout, copy, signal);
    return { ...checkout, warnings };
  });
}

/**
 * Removes a throwaway checkout with all that is in it, if it is there. Refuses anything else. The path is free
 * afterwards; files that we may not delete are moved to another, which is returned.
 */
export function removeThrowaway(repo: Repository, path: string, spares?: Spares): Promise<string | null> {
  return serially(path, () => clear(repo, path, spares));
}

/** The commit that a throwaway was made of. `null` for any other checkout, and for one of an earlier release. */
export const throwawaySha = (path: string): string | null =>
  readLine(join(gitDirPointer(path) ?? path, THROWAWAY)) || null;

/** The names of the throwaways in a folder, those whose removal was cut short too. */
export function throwawaysIn(folder: string): string[] {
  const names = entriesOf(folder).filter((name) => !name.startsWith('.') && !name.includes(LEFT));
  return [...new Set(names.map((name) => name.replace(REMOVED, '')))];
}

async function clear(repo: Repository, path: string, spares?: Spares): Promise<string | null> {
  const vacant = isVacant(path);
  const gitDir = linkedGitDir(repo, path) ?? (vacant ? leftoverGitDir(repo, path) : null);
  const halfMade = vacant && !(gitDir && hasIndex(gitDir));
  if (!halfMade && !(gitDir && existsSync(join(gitDir, THROWAWAY)))) {
    throw refused(`${path} is not a throwaway checkout, so it was left alone. Move it away, then try again.`);
  }
  const leftBy = (removal: Promise<void>): Promise<string | null> =>
    removal.then(
      () => null,
      (error) => (error instanceof Undeletable ? setTrashAside(repo, path) : Promise.reject(error)),
    );
  const earlier = await leftBy(emptyTrash(repo, path));
  if (!gitDir) {
    rmSync(path, { recursive: true, force: true });
    return earlier;
  }
  await outwaitOrphan(gitDir);
  giveUp(repo, path, spares);
  return (await leftBy(discard(repo, { path, gitDir }))) ?? earlier;
}
