import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MOST_CHECKPOINT_BYTES } from '../core/resume-packet.ts';
import { readBytes } from './files.ts';
import { type Folder, pathIn } from './folder.ts';
import type { State } from './state.ts';

/** `file` is relative to the mission's folder. */
type Checkpoint = { n: number; file: string; at: string | null; sha: string | null };

// 001-checkpoint.md, 001.md and cp-001.md, but neither plan.md nor 2027-01-05-notes.md.
const NUMBERED = /^(?!\d{4}-\d\d-\d\d)(?:(?:cp|checkpoint)[-_ ]?)?(\d{1,6})(?:[-_ .].*)?\.md$/i;

/** Oldest first. The folder is the truth: it often holds more than state.json lists. */
export function listCheckpoints(folder: Folder, state: State | null): Checkpoint[] {
  const dir = join(folder.checkout, pathIn(folder, 'checkpoints'));
  if (!existsSync(dir)) return [];
  const listed = new Map(state?.checkpoints.map((entry) => [basename(entry.file ?? ''), entry]));
  return readdirSync(dir)
    .flatMap((name) => {
      const entry = listed.get(name);
      const n = Number(NUMBERED.exec(name)?.[1] ?? entry?.n);
      const stats = statSync(join(dir, name), { throwIfNoEntry: false });
      return Number.isNaN(n) || !stats?.isFile() ? [] : [{ n, name, entry, saved: stats.mtimeMs }];
    })
    .sort((a, b) => a.n - b.n || a.saved - b.saved)
    .map(({ n, name, entry }) => ({
      n,
      file: `checkpoints/${name}`,
      at: entry?.at ?? null,
      sha: entry?.sha ?? null,
    }));
}

/** Other tools saved some of these, so an odd byte or a long file does not keep a mission from resuming. */
export function checkpointText(folder: Folder, { file }: Checkpoint): string {
  const bytes = readBytes(folder.checkout, pathIn(folder, file), 16 * MOST_CHECKPOINT_BYTES);
  return new TextDecoder().decode(bytes ?? undefined);
}
