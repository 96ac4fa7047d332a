import { basename, dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { Repository } from '../git/repository.ts';

/** Where a repository's fleet keeps things. Names with a leading dot cannot be run or unit ids. */
export function fleetPaths({ root, commonDir }: Repository) {
  const state = join(commonDir, 'panefleet');
  // A socket path holds about 100 bytes, and every client must find the same one whatever its TMPDIR.
  const sockets = `/tmp/panefleet-${process.getuid?.()}`;
  const name = [commonDir, [...commonDir].reverse().join('')]
    .map((text) => crc32(text).toString(36))
    .join('-');
  return {
    root,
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
    checkouts: (run: string) => join(dirname(root), `${basename(root)}.panefleet`, run),
  };
}

export type FleetPaths = ReturnType<typeof fleetPaths>;
