import { chmodSync, copyFileSync, existsSync } from 'node:fs';
import { findProgram } from '../files/find-program.ts';
import { replaceFileBy } from '../files/replace.ts';
import { runTmux, tmuxProgram, useTmux } from './client.ts';

// A tmux client may be unable to talk to a server of another version, and an upgrade removes the server's own binary.

export type ServerBuild = { pid: number; version: string; spare: string };

/** Keeps a copy of the tmux that started a server. */
export async function keepSpare(spare: string): Promise<void> {
  const program = findProgram(tmuxProgram(), process.env.PATH);
  if (!program) return;
  await replaceFileBy(spare, async (draft) => {
    copyFileSync(program, draft);
    chmodSync(draft, 0o700);
  });
}

/** Has this process use a tmux of the server's version. False if none is left that runs. */
export async function matchServer({ pid, version, spare }: ServerBuild): Promise<boolean> {
  // Linux can still run a deleted program, and finds its libraries beside where it lay.
  for (const tmux of ['tmux', ...[`/proc/${pid}/exe`, spare].filter((file) => existsSync(file))]) {
    const answer = await runTmux(['-V'], { tmux }).catch(() => null);
    // Before its version it prints the name that it was run by.
    if (!answer?.stdout.endsWith(` ${version}`)) continue;
    useTmux(tmux);
    return true;
  }
  useTmux('tmux');
  return false;
}
