import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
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

/** `ssh` is a destination, or arguments for ssh that have one among them. */
export function sshReach(paths: FleetPaths, name: string, ssh: string | string[], env: () => Env): Reach {
  const theirs = [ssh].flat();
  // The ssh of a supervisor that was killed lingers on a frozen link, and whatever shared it would hang as long.
  const socket = join(
    paths.sockets,
    `${paths.name}-${name.slice(0, 8)}-${randomBytes(4).toString('hex')}.ssh`,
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
