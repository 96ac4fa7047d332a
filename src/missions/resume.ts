import { type GitState, nextAction, resumePacket } from '../core/resume-packet.ts';
import { gitState } from '../git/history.ts';
import { checkpointText, listCheckpoints } from './checkpoints.ts';
import { ASIDE, pathIn } from './folder.ts';
import { afterKilledVerify } from './killed-verify.ts';
import { pinnedContract, withOpenMission } from './open.ts';
import { type Status, writeState } from './state.ts';
import { describeVerification } from './verification.ts';

type Resumed = {
  id: string;
  status: Status;
  checkpoint: string | null;
  nextAction: string | null;
  git: GitState;
  packet: string;
};

export function resumeMission(checkout: string, id: string | undefined): Promise<Resumed> {
  return withOpenMission(checkout, id, async (mission) => {
    const contract = await pinnedContract(mission);
    const git = await gitState(checkout, mission.state.startSha ?? null, ASIDE);
    const latest = listCheckpoints(mission, mission.state).at(-1);
    const checkpoint = latest ? checkpointText(mission, latest) : null;
    const state = await afterKilledVerify(mission);
    const status = state.status === 'BLOCKED' ? 'RUNNING' : state.status;
    writeState(mission, { ...state, status, currentSha: git.head }, 'resume', `from ${mission.state.status}`);

    const verification = state.verifications.at(-1);
    const standing = `${mission.id} is ${status}. Latest verification: ${verification ? describeVerification(verification) : 'none'}.`;
    return {
      id: mission.id,
      status,
      checkpoint: latest ? pathIn(mission, latest.file) : null,
      nextAction: checkpoint && nextAction(checkpoint),
      git,
      packet: `${standing}\n\n${resumePacket({ contract: contract.text, checkpoint, git })}`,
    };
  });
}
