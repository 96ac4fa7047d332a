import { renderConversation } from '../agents/records/transcript.ts';
import { resolveAgent } from '../agents/resolve.ts';
import { readStart } from '../agents/usage/meter.ts';
import { textOf } from '../files/if-there.ts';
import { PRIVATE, replaceFile } from '../files/replace.ts';
import type { AttemptFolder } from '../protocol/attempt-folder.ts';
import { mask } from '../secrets/known.ts';

const SCREEN = '\n\n── the pane, as it was closed\n';

/** Most CLIs keep no scrollback, so the conversation from their record goes above the screen that was saved. */
export function completeTranscript(folder: AttemptFolder, transcript: string): void {
  const start = readStart(folder);
  if (!start?.cli) return;
  const entries = resolveAgent(start.cli, { agents: {} }).adapter.record?.(start, folder)() ?? [];
  const conversation = mask(renderConversation(entries));
  // A close can be run again.
  const screen = textOf(transcript).split(SCREEN).at(-1);
  if (conversation) replaceFile(transcript, `${conversation}${SCREEN}${screen}`, PRIVATE);
}
