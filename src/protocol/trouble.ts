import type { Repository } from '../git/repository.ts';
import { type FleetPaths, fleetPaths } from '../storage/paths.ts';
import { isOutdated, PROTOCOL_VERSION } from './sender.ts';

/** Why a fleet cannot be shown as its supervisor has it now. */
export type Trouble = { kind: keyof typeof TROUBLE_WORDS; message: string };

export const TROUBLE_WORDS = {
  silent: 'not answering',
  gone: 'moved or deleted',
  unreadable: 'journal unreadable',
  older: 'earlier version',
  newer: 'newer version',
};

export const SILENT: Trouble = {
  kind: 'silent',
  message:
    'Its supervisor does not answer, so this is as it was last known. To look into it, run there: panefleet doctor',
};

export const GONE: Trouble = {
  kind: 'gone',
  message: 'It was moved or deleted, and leaves the list. If it was moved, run there: panefleet resume',
};

const OLDER: Trouble = {
  kind: 'older',
  message: 'An earlier panefleet runs it, so this is as it was last recorded. Any command there upgrades it.',
};

const NEWER: Trouble = { kind: 'newer', message: 'A newer panefleet runs it. Upgrade this one to see it.' };

/** What a message from a supervisor says of its version. */
export function versionTrouble(said: { protocol?: number; problem?: { message: string } }): Trouble | null {
  if (said.problem)
    return /from an older panefleet/.test(said.problem.message) ? NEWER : unreadable(said.problem.message);
  if (isOutdated(said)) return OLDER;
  return (said.protocol ?? 0) > PROTOCOL_VERSION ? NEWER : null;
}

export const unreadable = (message: string): Trouble => ({
  kind: message.endsWith('Upgrade panefleet.') ? 'newer' : 'unreadable',
  message,
});

/** The socket and the journal do not depend on the fleet's home, so a damaged record of that hides nothing. */
export function pathsToLookAt(repository: Repository): FleetPaths {
  try {
    return fleetPaths(repository);
  } catch {
    return fleetPaths(repository, { root: repository.root, folder: '' });
  }
}
