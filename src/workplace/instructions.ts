import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Adapter } from '../agents/adapter.ts';
import { isWithin } from '../core/paths.ts';
import { copyInto } from '../git/copies.ts';
import { gitDirPointer, realPath } from '../git/layout.ts';
import { git, nulSeparated } from '../git/run.ts';
import { recordingSetup } from '../git/setup-changes.ts';
import { logTrouble } from '../storage/log.ts';
import type { FleetPaths } from '../storage/paths.ts';

/**
 * Gives a checkout the user's untracked instructions for a CLI, and the settings that the CLI takes only from
 * there. They count as made by setup, so they are neither committed nor taken for unfinished work.
 */
export async function bringInstructions(
  paths: FleetPaths,
  checkout: string,
  { instructions = [], checkoutSettings = {} }: Adapter,
): Promise<void> {
  const gitDir = gitDirPointer(checkout);
  const isMissing = (path: string) => !existsSync(join(checkout, path));
  const copies = (await untrackedIn(paths.root, instructions)).filter(isMissing);
  const settings = Object.entries(checkoutSettings).filter(
    ([path]) => isMissing(path) && isWithin(realPath(join(checkout, path)), realPath(checkout)),
  );
  if (!gitDir || copies.length + settings.length === 0) return;
  await recordingSetup(checkout, { restore: false }, async () => {
    for (const [path, text] of settings) {
      mkdirSync(dirname(join(checkout, path)), { recursive: true });
      writeFileSync(join(checkout, path), text, { flag: 'wx' });
    }
    await copyInto(paths, { path: checkout, gitDir }, copies);
  }).catch((error) => logTrouble(`copying instructions into ${checkout}`, error));
}

/** At any depth, and ignored ones too. A folder with nothing tracked in it is one entry, so no node_modules is walked. */
async function untrackedIn(root: string, names: string[]): Promise<string[]> {
  if (names.length === 0) return [];
  return nulSeparated(await git(root, ['ls-files', '-z', '--others', '--directory']))
    .flatMap((entry) => names.flatMap((name) => instructionsAt(entry.replace(/\/$/, ''), name)))
    .filter((path) => existsSync(join(root, path)));
}

function instructionsAt(entry: string, name: string): string[] {
  if (`/${entry}/`.includes(`/${name}/`)) return [entry];
  return name.startsWith(`${basename(entry)}/`) ? [join(dirname(entry), name)] : [];
}
