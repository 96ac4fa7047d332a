import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { copyInto } from '../git/copies.ts';
import { gitDirPointer } from '../git/layout.ts';
import { git, nulSeparated } from '../git/run.ts';
import { recordingSetup } from '../git/setup-changes.ts';
import { logTrouble } from '../storage/log.ts';
import type { FleetPaths } from '../storage/paths.ts';

/**
 * Copies the untracked files from which a CLI takes instructions, at any depth, from the user's checkout. They
 * count as made by setup, so they are neither committed nor taken for unfinished work.
 */
export async function bringInstructions(paths: FleetPaths, checkout: string, names: string[]): Promise<void> {
  const gitDir = gitDirPointer(checkout);
  if (!gitDir || names.length === 0) return;
  // Ignored files too. A folder with nothing tracked in it is one entry, so no node_modules is walked.
  const untracked = nulSeparated(await git(paths.root, ['ls-files', '-z', '--others', '--directory']));
  const missing = untracked
    .flatMap((entry) => names.flatMap((name) => instructionsAt(entry.replace(/\/$/, ''), name)))
    .filter((path) => existsSync(join(paths.root, path)) && !existsSync(join(checkout, path)));
  if (missing.length === 0) return;
  await recordingSetup(checkout, { restore: false }, () =>
    copyInto(paths, { path: checkout, gitDir }, missing),
  ).catch((error) => logTrouble(`copying instructions into ${checkout}`, error));
}

function instructionsAt(entry: string, name: string): string[] {
  if (`/${entry}/`.includes(`/${name}/`)) return [entry];
  return name.startsWith(`${basename(entry)}/`) ? [join(dirname(entry), name)] : [];
}
