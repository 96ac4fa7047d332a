import { join } from 'node:path';
import { literalPattern } from '../attributes.ts';
import { readLine } from '../layout.ts';
import type { Wall } from './wall.ts';

/** The wall's config files, each with its text. */
export function configFiles(wall: Wall): [file: string, text: string][] {
  const shim = join(wall.bin, 'git');
  return [
    // Closure would kill maintenance and leave its lock, whichever repository it is in.
    [wall.shared, `[maintenance]\nauto = false\n[gc]\nauto = 0\n${onlyHere(wall, wall.sharedHere)}`],
    [
      wall.sharedHere,
      `${include(wall.own)}[core]\nhooksPath = ${quoted(wall.hooks)}\n` +
        '[push]\nautoSetupRemote = false\n[branch]\nautoSetupMerge = false\n' +
        // A repair merges BASE, which merge.ff=only would forbid. What history that leaves is settled when it lands.
        '[merge]\nff = true\n',
    ],
    [wall.direct, include(wall.shared) + onlyHere(wall, wall.directHere)],
    // No hook sees a stash applied or a push with --no-verify. But each of the two commands, and no other,
    // parses one of these settings first, and dies quoting a value that is no boolean.
    [
      wall.directHere,
      `[stash]\nshowStat = ${quoted(`panefleet: that stash is the user's. For your own, run: ${shim} stash`)}\n` +
        `[push]\nfollowTags = ${quoted(`panefleet: this push cannot be checked. If you must push, run: ${shim} push`)}\n`,
    ],
    [join(wall.stash, 'config'), stashConfig(wall)],
  ];
}

/** Includes a file in this repository's checkouts, and neither in their submodules nor in any other repository. */
function onlyHere({ commonDir }: Wall, file: string): string {
  const literal = literalPattern(commonDir);
  return [literal, `${literal}/worktrees/*`]
    .map((pattern) => `[includeIf ${quoted(`gitdir:${pattern}`)}]\npath = ${quoted(file)}\n`)
    .join('');
}

/** Git takes a repository's format from its config alone, and every other setting from the included one too. */
function stashConfig({ commonDir, own }: Wall): string {
  const theirs = join(commonDir, 'config');
  const hash = /^\s*objectformat\s*=\s*(\w+)/im.exec(readLine(theirs) ?? '')?.[1] ?? 'sha1';
  return `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${hash}\n${include(theirs)}${include(own)}`;
}

const include = (file: string): string => `[include]\npath = ${quoted(file)}\n`;

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;
