import { type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Ran } from '../core/ran.ts';
import { replaceFile } from '../files/replace.ts';
import type { Checkout } from './checkout.ts';
import { gitDirPointer, readLine } from './layout.ts';
import type { Repository } from './repository.ts';
import { untrackedFiles } from './untracked.ts';

/** In a worktree's git folder: the files that setup made there, each with its stamp. */
const BY_SETUP = 'panefleet-setup-files.json';
/** In the repository's: the files that checks have been seen to write in a fresh checkout, the latest last. */
const BY_CHECKS = 'panefleet-check-files.json';
const MOST_BY_CHECKS = 50_000;
/** Elsewhere, a file that setup makes and the checks change may be a database, with a person's data in it. */
const BUILD_OUTPUT = /(^|\/)(dist|build|out|target|coverage)\//;

/** The untracked files of a worktree that neither setup nor the checks would make again as they are. */
export async function handMadeFiles(repo: Repository, { path, gitDir }: Checkout): Promise<string[]> {
  const bySetup = readSetupFiles(gitDir);
  const byChecks = new Set(readCheckFiles(repo));
  const isRemade = ([name, found]: [string, Stats]): boolean =>
    bySetup.get(name) === stampOf(found) ||
    (byChecks.has(name) && (!bySetup.has(name) || BUILD_OUTPUT.test(name)));
  return [...(await untrackedFiles(path))].filter((file) => !isRemade(file)).map(([name]) => name);
}

/** Runs `setup` in a worktree and notes its files. One that was there before stays whose it was, whatever setup does to it. */
export async function notingSetupFiles<Result>(path: string, setup: () => Promise<Result>): Promise<Result> {
  const gitDir = gitDirPointer(path);
  if (!gitDir) return setup();
  const [known, before] = [readSetupFiles(gitDir), await untrackedFiles(path)];
  try {
    return await setup();
  } finally {
    const made = [...(await untrackedFiles(path))].flatMap(([name, found]) => {
      const earlier = before.get(name);
      return !earlier || known.get(name) === stampOf(earlier) ? [[name, stampOf(found)]] : [];
    });
    replaceFile(join(gitDir, BY_SETUP), JSON.stringify(made));
  }
}

/** Notes what the checks that `ran` in a fresh checkout have made there. The first one's log tells when they began. */
export async function noteCheckFiles(
  repo: Repository,
  path: string,
  ran: Ran[],
  tops: string[],
): Promise<void> {
  const first = ran.find(({ kind }) => kind !== 'setup');
  if (!first) return;
  const began = statSync(first.log).birthtimeMs || Infinity;
  const files = [...(await untrackedFiles(path, tops))];
  const made = files.flatMap(([name, { birthtimeMs }]) =>
    birthtimeMs >= began || BUILD_OUTPUT.test(name) ? name : [],
  );
  const known = new Set(readCheckFiles(repo));
  if (made.every((name) => known.has(name))) return;
  replaceFile(
    join(repo.commonDir, BY_CHECKS),
    JSON.stringify([...new Set([...known, ...made])].slice(-MOST_BY_CHECKS)),
  );
}

const readSetupFiles = (gitDir: string): Map<string, string> =>
  new Map(JSON.parse(readLine(join(gitDir, BY_SETUP)) || '[]'));

const readCheckFiles = ({ commonDir }: Repository): string[] =>
  JSON.parse(readLine(join(commonDir, BY_CHECKS)) || '[]');

const stampOf = ({ size, mtimeMs }: Stats): string => `${size} ${mtimeMs}`;
