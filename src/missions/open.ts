import { pin } from '../core/pin.ts';
import { badInput, refused } from '../core/problem.ts';
import type { GitState } from '../core/resume-packet.ts';
import { oneLine } from '../core/text.ts';
import { committedText } from '../git/history.ts';
import { type Contract, contractBytes, readContract } from './contract.ts';
import { type Folder, findFolder, listFolders, pathIn } from './folder.ts';
import { withLock } from './lock.ts';
import { isOpen, readState, type State } from './state.ts';

export type OpenMission = Folder & { state: State };

/** Runs `work` under the lock on an open mission: the one named, or else the only one. */
export async function withOpenMission<Result>(
  checkout: string,
  id: string | undefined,
  work: (mission: OpenMission) => Promise<Result>,
): Promise<Result> {
  const folder = id === undefined ? onlyOpen(checkout) : findFolder(checkout, id);
  return withLock(checkout, () => {
    const state = readState(folder);
    if (state && isOpen(state.status)) return work({ ...folder, state });
    throw refused(
      state && state.status !== 'QUEUED'
        ? `${folder.id} is already ${state.status}. For more work: panefleet mission new ID`
        : `${folder.id} is QUEUED. To begin it: panefleet mission start ${folder.id}`,
    );
  });
}

/** The contract as it was at the start. Refuses on any change, committed or not. */
export async function pinnedContract(mission: OpenMission): Promise<Contract> {
  const path = pathIn(mission, 'mission.md');
  const pinned = await pinOf(mission);
  const bytes = contractBytes(mission);
  if (pinned && (!bytes || pin(bytes) !== pinned)) {
    throw refused(
      `${path} has changed since the mission started, and a contract cannot be amended.\n` +
        `Restore it, or give up: panefleet mission finish ${mission.id} --result failed`,
    );
  }
  return readContract(mission, bytes);
}

/** Where state.json has no pin, the contract as committed at the start stands in. */
export async function pinOf(mission: OpenMission): Promise<string | null> {
  const { missionSha256, startSha } = mission.state;
  if (missionSha256) return missionSha256;
  const text = startSha
    ? await committedText(mission.checkout, startSha, pathIn(mission, 'mission.md'))
    : null;
  return text === null ? null : pin(text);
}

export function requireClean({ dirty }: GitState): void {
  if (dirty.length === 0) return;
  const more = dirty.length > 5 ? ` and ${dirty.length - 5} more` : '';
  throw refused(
    `The tree is dirty, with uncommitted changes: ${oneLine(dirty.slice(0, 5).join(', '))}${more}.\nCommit or remove them first.`,
  );
}

export function requireUnblocked({ id, state }: OpenMission): void {
  if (state.status === 'BLOCKED') throw refused(`${id} is BLOCKED. To go on: panefleet mission resume ${id}`);
}

function onlyOpen(checkout: string): Folder {
  const damage: unknown[] = [];
  const open = listFolders(checkout).filter((folder) => {
    try {
      return isOpen(readState(folder)?.status);
    } catch (error) {
      damage.push(error);
      return false;
    }
  });
  const [only, another] = open;
  if (another) throw badInput(`Several missions are open: ${open.map(({ id }) => id).join(', ')}. Name one.`);
  if (only) return only;
  throw damage[0] ?? refused('No mission is open in this checkout. To begin one: panefleet mission start ID');
}
