import { refused } from '../core/problem.ts';
import type { GitState } from '../core/resume-packet.ts';
import { gitState } from '../git/history.ts';
import { writeText } from './files.ts';
import { ASIDE, pathIn } from './folder.ts';
import { afterKilledVerify } from './killed-verify.ts';
import {
  type OpenMission,
  pinnedContract,
  pinOf,
  requireClean,
  requireUnblocked,
  withOpenMission,
} from './open.ts';
import { report } from './report.ts';
import { now, type State, writeState } from './state.ts';
import { shortfall } from './verification.ts';

type Finished = {
  id: string;
  status: 'DONE' | 'FAILED';
  sha: string;
  summary: string;
  report: string;
};

export function finishMission(
  checkout: string,
  id: string | undefined,
  { status, summary }: Pick<Finished, 'status' | 'summary'>,
): Promise<Finished> {
  return withOpenMission(checkout, id, async (mission) => {
    const git = await gitState(checkout, mission.state.startSha ?? null, ASIDE);
    if (status === 'DONE') await requireEvidence(mission, git);
    const result = { ...mission.state.result, status, summary };
    const state: State = {
      ...(await afterKilledVerify(mission)),
      status,
      finishedAt: now(),
      currentSha: git.head,
      result,
    };
    // The report goes first: after a crash between the two, the mission is still open and finishes again.
    const path = pathIn(mission, 'REPORT.md');
    writeText(checkout, path, report(mission, state, git));
    writeState(mission, state, 'finish', status);
    return { id: mission.id, status, sha: git.head, summary, report: path };
  });
}

async function requireEvidence(mission: OpenMission, git: GitState): Promise<void> {
  const { id } = mission;
  if (!(await pinOf(mission))) {
    throw refused(
      `${id} has no missionSha256, and its contract was not committed at the start, so it may have changed.\n` +
        `Finish it with --result failed, and start a copy under a new id.`,
    );
  }
  await pinnedContract(mission);
  requireUnblocked(mission);
  requireClean(git);
  const why = shortfall(mission.state, git.head);
  if (why) throw refused(`${why}\nWith all the work committed, run: panefleet mission verify ${id}`);
}
