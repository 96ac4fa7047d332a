import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { shellQuote } from '../core/text.ts';
import type { Env } from '../core/words.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { Reach } from './reach.ts';

/** ssh keeps the first value that it is given for each, so these outrank the person's own. Host keys are left to theirs. */
const FIXED = [
  'BatchMode=yes',
  'ConnectTimeout=15',
  'ServerAliveInterval=10',
  'ServerAliveCountMax=3',
  'ControlPersist=no',
  'RemoteCommand=none',
  'PermitLocalCommand=no',
  'GSSAPIDelegateCredentials=no',
  'EscapeChar=none',
];

const MAKE_WAY_MS = 5000;

/** `ssh` is a destination, or arguments for ssh that have one among them. */
export function sshReach(paths: FleetPaths, name: string, ssh: string | string[], env: () => Env): Reach {
  const theirs = [ssh].flat();
  const socket = join(
    paths.sockets,
    `${paths.name}-${crc32(JSON.stringify([name, theirs])).toString(36)}.ssh`,
  );
  // Flags, unlike options, are won by the last.
  const command = (options: string[], flags: string[]): [string, ...string[]] => [
    'ssh',
    ...[...FIXED, ...options].flatMap((option) => ['-o', option]),
    ...theirs,
    ...['-a', '-x', ...flags],
  ];
  return {
    env,
    // The ssh of a supervisor that was killed lingers on a frozen link, and a link that shared it would hang as long.
    async makeWay() {
      if (!existsSync(socket)) return;
      const [program, ...args] = command([], ['-S', socket, '-O', 'stop']);
      await new Promise((resolve) =>
        execFile(program, args, { env: env(), cwd: paths.root, timeout: MAKE_WAY_MS }, resolve),
      );
    },
    argv: (remote, { tty, holds } = {}) =>
      command(
        [
          `ControlMaster=${holds ? 'auto' : 'no'}`,
          'ClearAllForwardings=yes',
          ...(tty ? ['LogLevel=QUIET'] : []),
        ],
        ['-S', socket, tty ? '-tt' : '-T', '--', remote.map(shellQuote).join(' ')],
      ),
  };
}
