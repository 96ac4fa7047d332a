import { pin } from '../core/pin.ts';
import { messageOf } from '../core/problem.ts';
import { nextAction } from '../core/resume-packet.ts';
import { checkpointText, listCheckpoints } from './checkpoints.ts';
import { contractBytes, readContract } from './contract.ts';
import { type Folder, findFolder, listFolders, pathIn } from './folder.ts';
import { isOpen, readState, type Status } from './state.ts';
import { describeVerification } from './verification.ts';

export type Standing = {
  id: string;
  /** `null` where state.json cannot be read. */
  status: Status | null;
  objective: string | null;
  startedAt: string | null;
  finishedAt: string | null;
  startSha: string | null;
  checkpoints: number;
  verification: string | null;
  /** From the latest checkpoint of an open mission. */
  nextAction: string | null;
  summary: string | null;
  /** The contract of an open mission no longer matches its pin. */
  contractChanged: boolean;
  /** Files that cannot be read, each with its line where there is one. */
  problems: string[];
};

/** Only reads, and runs no git. One damaged mission does not hide the rest. */
export const allStandings = (checkout: string): Standing[] => listFolders(checkout).map(standingOf);

export const standing = (checkout: string, id: string): Standing => standingOf(findFolder(checkout, id));

function standingOf(folder: Folder): Standing {
  const problems: string[] = [];
  const attempt = <Value>(file: string, read: () => Value): Value | undefined => {
    try {
      return read();
    } catch (error) {
      const message = messageOf(error);
      problems.push(message.startsWith('missions/') ? message : `${pathIn(folder, file)}: ${message}`);
      return undefined;
    }
  };
  const state = attempt('state.json', () => readState(folder));
  const bytes = attempt('mission.md', () => contractBytes(folder));
  const contract = bytes === undefined ? undefined : attempt('mission.md', () => readContract(folder, bytes));
  const checkpoints = attempt('checkpoints', () => listCheckpoints(folder, state ?? null)) ?? [];
  const open = isOpen(state?.status);
  const latest = open ? checkpoints.at(-1) : undefined;
  const verification = state?.verifications.at(-1);
  return {
    id: folder.id,
    status: state === null ? 'QUEUED' : (state?.status ?? null),
    objective: contract?.objective ?? null,
    startedAt: state?.startedAt ?? null,
    finishedAt: state?.finishedAt ?? null,
    startSha: state?.startSha ?? null,
    checkpoints: checkpoints.length,
    verification: verification ? describeVerification(verification) : null,
    nextAction: (latest && attempt(latest.file, () => nextAction(checkpointText(folder, latest)))) ?? null,
    summary: state?.result?.summary ?? null,
    contractChanged: Boolean(open && state?.missionSha256 && pin(bytes ?? '') !== state.missionSha256),
    problems,
  };
}
