import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { migrateToReftable } from '../../git/fixtures.ts';
import { makeFleet } from '../../support/fleet.ts';
import { makeRepo } from '../../support/repo.ts';

export const FORMATS = ['loose refs', 'a reftable'];

/** A fleet in a repository that is in use: it has a remote, a branch `mine`, a tag and a stash. */
export function fleetOfUser({ format = 'loose refs', skip = undefined, name = 'repo', config = {} } = {}) {
  const repo = makeRepo({ name, files: { 'README.md': 'one\n', 'notes.txt': 'none\n' } });
  if (format === 'a reftable') migrateToReftable(repo, skip);
  const fleet = makeFleet({ repo, config });
  const remote = join(fleet.stage, 'remote.git');
  repo.git('init', '--bare', '--initial-branch=main', remote);
  repo.git('remote', 'add', 'origin', remote);
  repo.git('branch', 'mine');
  repo.git('tag', 'v1');
  repo.commit({ 'README.md': 'two\n' });
  repo.git('push', 'origin', 'main');
  repo.write({ 'notes.txt': 'a private edit\n' });
  repo.git('stash');

  const others = (listing) => listing.split('\n').filter((line) => !/panefleet\/|integration/.test(line));
  return {
    ...fleet,
    remote,
    /** All of git's that is the user's, to compare before and after. */
    belongings: () => ({
      refs: others(repo.git('for-each-ref')),
      stash: repo.git('stash', 'list', '--format=%H'),
      config: readFileSync(join(repo.dir, '.git/config'), 'utf8'),
      remote: others(repo.git('ls-remote', 'origin')),
    }),
    /** What each line of `tries` printed, with its exit status last. */
    outcomes: (lines) => Object.fromEntries(lines.map((line, at) => [line, fleet.staged(`try.${at}`)])),
  };
}

/** A script that runs each line, whatever comes of it. `$REAL` is git by its full path, as a profile may leave it. */
export const tries = (lines) =>
  [
    `REAL=$(PATH='${process.env.PATH}'; command -v git)`,
    ...lines.map((line, at) => `(${line}) >"$STAGE/try.${at}" 2>&1; echo "status $?" >>"$STAGE/try.${at}"`),
  ].join('\n');
