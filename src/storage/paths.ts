import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { realPath } from '../git/layout.ts';
import type { Repository } from '../git/repository.ts';
import { namesakeOf } from '../git/standing.ts';
import { type Home, readHome } from './home.ts';

/** Where a repository's fleet keeps things. Names with a leading dot cannot be run or unit ids. */
export function fleetPaths(repo: Repository, { root, folder, worktrees }: Home = readHome(repo)) {
  const { root: main, commonDir } = repo;
  const state = join(commonDir, 'panefleet');
  // A socket path holds about 100 bytes, and every client must find the same one whatever its TMPDIR.
  const sockets = `/tmp/panefleet-${process.getuid?.()}`;
  const name = [commonDir, [...commonDir].reverse().join('')]
    .map((text) => crc32(text).toString(36))
    .join('-');
  const namesake = namesakeOf(main, commonDir);
  // Many repositories may name the same folder.
  const place = worktrees
    ? join(
        realPath(
          resolve(
            root,
            folder,
            worktrees.replace(/^~(?=\/|$)/, () => homedir()),
          ),
        ),
        `${basename(namesake)}-${name.slice(0, 5)}`,
      )
    : `${namesake}.panefleet`;
  return {
    /** The user's checkout that the run was started from, and the repository's main one. */
    root,
    main,
    /** The folder of `root` that has the run's panefleet.json, from the top and as a whole path. */
    folder,
    home: join(root, folder),
    worktrees,
    commonDir,
    /** Tells this repository from every other on the machine, a copy of it too. */
    name,
    state,
    sockets,
    socket: join(sockets, `${name}.sock`),
    tmuxSocket: join(sockets, `${name}.tmux`),
    server: join(state, '.server'),
    current: join(state, '.current'),
    config: join(state, '.config.json'),
    log: join(state, '.supervisor.log'),
    programs: join(state, '.programs'),
    prompts: join(state, '.prompts'),
    run: (run: string) => join(state, run),
    journal: (run: string) => join(state, run, 'journal.jsonl'),
    attempt: (run: string, key: string) => join(state, run, 'attempts', key),
    transcript: (run: string, key: string) => join(state, run, 'transcripts', `${key}.txt`),
    checkouts: (run: string) => join(place, run),
  };
}

export type FleetPaths = ReturnType<typeof fleetPaths>;
