import { messageOf, refused } from '../core/problem.ts';
import { gitState } from '../git/history.ts';
import { allowedCommands } from './allowlist.ts';
import { contractToPin } from './contract.ts';
import { ASIDE, type Folder, findFolder, listFolders } from './folder.ts';
import { withLock } from './lock.ts';
import { requireClean } from './open.ts';
import { isOpen, now, readState, type State, type Status, writeState } from './state.ts';

type Started = {
  id: string;
  status: 'RUNNING';
  startSha: string;
  startBranch: string | null;
  missionSha256: string;
  /** Why `verify` would refuse today. It does not stop the start: the work may add the script. */
  warning: string | null;
};

export function startMission(checkout: string, id: string): Promise<Started> {
  const folder = findFolder(checkout, id);
  return withLock(checkout, async () => {
    const before = readState(folder);
    if (before && before.status !== 'QUEUED') {
      const next = isOpen(before.status)
        ? `To go on: panefleet mission resume ${folder.id}`
        : 'For more work: panefleet mission new ID';
      throw refused(`${folder.id} is already ${before.status}. ${next}`);
    }
    const contract = contractToPin(folder);
    for (const other of listFolders(checkout)) requireNotOpen(other);
    const git = await gitState(checkout, null, ASIDE);
    requireClean(git);

    const pins = { startSha: git.head, startBranch: git.branch, missionSha256: contract.sha256 };
    const begun = {
      id: folder.id,
      status: 'RUNNING',
      startedAt: now(),
      finishedAt: null,
      ...pins,
      currentSha: git.head,
    } as const;
    const records = { checkpoints: [], commands: [], verifications: [], knownFailures: [] };
    const state: State = {
      ...begun,
      ...records,
      ...before,
      ...begun,
      browserVerification: contract.browserVerification,
      result: null,
    };
    writeState(folder, state, 'start', git.head);
    return {
      id: folder.id,
      status: 'RUNNING',
      ...pins,
      warning: objectionTo(checkout, contract.verification),
    };
  });
}

function requireNotOpen(folder: Folder): void {
  let status: Status | undefined;
  try {
    status = readState(folder)?.status;
  } catch (error) {
    throw refused(`${folder.id} may still be open, as its state cannot be read.\n${messageOf(error)}`);
  }
  if (!isOpen(status)) return;
  throw refused(
    `${folder.id} is ${status}, and a checkout has one open mission at a time.\n` +
      `Finish it first, or start this one in another git worktree.`,
  );
}

function objectionTo(checkout: string, commands: string[]): string | null {
  try {
    allowedCommands(checkout, commands);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}
