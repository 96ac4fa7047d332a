import { rm, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { failed, messageOf } from '../core/problem.ts';
import { PRIVATE, replaceFileBy } from '../files/replace.ts';
import { mask } from '../secrets/known.ts';
import { capturePane } from './capture.ts';
import { type Tmux, unlessGone } from './connection.ts';
import { tmuxFolderOf } from './marks.ts';
import { knownPanes } from './own-pane.ts';
import type { ProcessRow } from './process-table.ts';
import { type Ended, endProcesses, isRunning, type Root, startTimeOf, type Target } from './processes.ts';
import { IS_LAUNCHED, targetOf } from './session.ts';

/** `transcriptError` says why the transcript could not be written. The pane is closed all the same. */
export type Closure = Ended & { transcriptError?: string };

/** The most that an agent gets, after the hang-up, to save its conversation and leave. */
const GRACE_MS = 200;

/**
 * Saves the transcript, hangs up, and ends every process. Closure is verified if none survives or is in doubt.
 * If tmux does not answer, the processes are still ended and then it throws: call it again later.
 */
export async function closePane(tmux: Tmux, pane: Target & { transcript?: string }): Promise<Closure> {
  const { marker, transcript } = pane;
  let transcriptError: string | undefined;
  const saveTranscript = async (): Promise<void> => {
    const text = transcript && (await capturePane(tmux, marker, { history: 'all' }));
    if (transcript && text) transcriptError = await save(transcript, mask(text)).catch(messageOf);
  };
  const answers = await Promise.all([listedRoot(tmux, marker), saveTranscript()]).catch(() => undefined);
  const listed = answers?.[0];
  const root = listed ?? pane.root;

  const hangUp = (): Promise<unknown> => tmux.run(['kill-session', '-t', targetOf(marker)]).catch(unlessGone);
  const gently = async (found: ProcessRow[]): Promise<void> => {
    if (!listed) return;
    await hangUp().catch(() => {});
    // The root is the wrapper shell. Its child may be only a launcher, with the agent in the same group.
    await waitForExit(
      found.filter(({ pid, parent, group }) => pid !== listed.pid && [parent, group].includes(listed.pid)),
    );
  };
  const ended = await endProcesses({ marker, root }, { gently });

  if (!answers) await saveTranscript();
  await hangUp();
  if (await tmux.run(['has-session', '-t', targetOf(marker)]).catch(unlessGone)) {
    throw failed('tmux still lists the pane after closing it.');
  }
  knownPanes(tmux).delete(marker);
  await rm(tmuxFolderOf(marker), { recursive: true, force: true }).catch(() => {});
  return transcriptError ? { ...ended, transcriptError } : ended;
}

/** The live pane's process, which the caller does not know if it crashed during the launch. */
async function listedRoot(tmux: Tmux, marker: string): Promise<Root | undefined> {
  const format = '#{?pane_dead,,#{pane_pid}}';
  const [pid] =
    (await tmux
      .run(['list-panes', '-s', '-t', targetOf(marker), '-f', IS_LAUNCHED, '-F', format])
      .catch(unlessGone)) ?? [];
  const startedAt = pid && (await startTimeOf(Number(pid)));
  return startedAt ? { pid: Number(pid), startedAt } : undefined;
}

async function save(file: string, text: string): Promise<undefined> {
  await replaceFileBy(file, (draft, options) => writeFile(draft, `${text}\n`, options), PRIVATE);
}

async function waitForExit(processes: Root[]): Promise<void> {
  const deadline = performance.now() + GRACE_MS;
  for (const each of processes) {
    while (performance.now() < deadline && (await isRunning(each))) await sleep(5);
  }
}
