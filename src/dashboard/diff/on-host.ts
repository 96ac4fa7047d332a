import { messageOf } from '../../core/problem.ts';
import { type Change, type ChangeRequest, readChange } from '../../git/change.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { askOfHost } from '../../trying/on-host.ts';

/** `onHost` names the unit, if its checkout is on a host. */
export type UnitChange = ChangeRequest & { onHost?: string };

/** Fetches what a unit has committed on its host. Returns why it could not. */
export const catchUp = (fleet: FleetPaths, unit: string): Promise<string | null> =>
  askOfHost<null>(fleet, unit, { type: 'catch-up' }).catch(messageOf);

export async function readWhereItIs(fleet: FleetPaths, { onHost, ...request }: UnitChange): Promise<Change> {
  if (!onHost || !request.checkout) return readChange(fleet, request);
  const change = await askOfHost<Change>(fleet, onHost, { type: 'change', request });
  // A person may approve what is shown as a commit, so for that a host's word is not taken.
  return change.uncommitted ? change : readChange(fleet, { ...request, checkout: null });
}
