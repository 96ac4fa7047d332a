import type { Limits } from '../core/config.ts';
import { writes } from '../core/roles.ts';
import { shellQuote } from '../core/text.ts';
import type { AttemptFolder } from '../protocol/attempt-folder.ts';
import type { LaunchRequest } from './adapter.ts';
import type { Grants } from './permissions/terms.ts';
import { simpleCommands } from './shell-line.ts';

const GIT_READS = ['status', 'diff', 'log', 'show', 'rev-parse', 'ls-files', 'merge-base', 'blame'];
const GIT_WRITES = ['add', 'commit', 'rm', 'mv', 'restore', 'merge', 'revert'];

export function grantsFor({ role, folder, config }: LaunchRequest): Grants {
  const git = [...GIT_READS, ...(writes({ role }) ? GIT_WRITES : [])].map((command) => `git ${command}`);
  const prefixes = [...workerSpellings(folder), ...git, ...config.allow.map((prefix) => prefix.trim())];
  const exact: string[] = [];

  for (const line of [...config.checks, ...config.setup]) {
    // The CLIs judge each command of a line by itself. `npm test` may take more arguments,
    // but the `rm -rf dist` of a longer line may not.
    const commands = simpleCommands(line).map(({ pos, end }) => line.slice(pos, end));
    if (commands.length === 1) prefixes.push(line.trim());
    else exact.push(line.trim(), ...commands);
  }
  return { prefixes: [...new Set(prefixes)].filter(Boolean), exact: [...new Set(exact)].filter(Boolean) };
}

export const workerSpellings = ({ command }: AttemptFolder): string[] => [
  ...['"$PANEFLEET"', '$PANEFLEET', shellQuote(command), `"${command}"`],
  ...(/\s/.test(command) ? [] : [command]),
];

const NO_LIMIT_MINUTES = 24 * 60;

/** Long enough for the checks, and for `"$PANEFLEET" ask` to wait out a question. */
export function commandTimeoutMs({ checkMinutes, questionMinutes }: Limits): number {
  const minutes = Math.max(checkMinutes ?? NO_LIMIT_MINUTES, questionMinutes ?? NO_LIMIT_MINUTES);
  return Math.ceil(Math.min(minutes + 1, NO_LIMIT_MINUTES) * 60_000);
}
