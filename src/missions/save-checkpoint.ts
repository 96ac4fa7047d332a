import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { badInput } from '../core/problem.ts';
import {
  MOST_CHECKPOINT_BYTES,
  missingSections,
  nextAction,
  stampCheckpoint,
} from '../core/resume-packet.ts';
import { gitState } from '../git/history.ts';
import { listCheckpoints } from './checkpoints.ts';
import { writeText } from './files.ts';
import { ASIDE, pathIn } from './folder.ts';
import { withOpenMission } from './open.ts';
import { now, type Status, writeState } from './state.ts';

export type Saved = {
  id: string;
  status: Status;
  n: number;
  file: string;
  sha: string;
  missingSections: string[];
  nextAction: string | null;
};

export async function saveCheckpoint(
  checkout: string,
  id: string | undefined,
  { text, blocked }: { text: string; blocked: boolean },
): Promise<Saved> {
  if (!text.trim()) throw badInput('The checkpoint is empty. Write at least its NEXT EXACT ACTION.');
  if (Buffer.byteLength(text) > MOST_CHECKPOINT_BYTES) {
    throw badInput(
      `The checkpoint is over the limit of ${MOST_CHECKPOINT_BYTES / 1024} KiB. Keep what a fresh agent needs.`,
    );
  }
  return withOpenMission(checkout, id, async (mission) => {
    const { state } = mission;
    const git = await gitState(checkout, null, ASIDE);
    const earlier = [...listCheckpoints(mission, state), ...state.checkpoints];
    const n = earlier.reduce((most, entry) => Math.max(most, entry.n ?? 0), 0) + 1;
    const entry = {
      n,
      file: `checkpoints/${String(n).padStart(3, '0')}-checkpoint.md`,
      at: now(),
      sha: git.head,
    };
    const file = pathIn(mission, entry.file);
    mkdirSync(join(checkout, pathIn(mission, 'checkpoints')), { recursive: true });
    writeText(checkout, file, stampCheckpoint(text, git, entry.at));

    const status = blocked ? 'BLOCKED' : state.status;
    const checkpoints = [...state.checkpoints, entry];
    writeState(
      mission,
      { ...state, status, currentSha: git.head, checkpoints },
      'checkpoint',
      entry.file + (blocked ? ' (blocked)' : ''),
    );
    return {
      id: mission.id,
      status,
      n,
      file,
      sha: git.head,
      missingSections: missingSections(text),
      nextAction: nextAction(text),
    };
  });
}
