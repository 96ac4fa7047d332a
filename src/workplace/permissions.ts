import type { Agent } from '../agents/adapter.ts';
import { answerWish, isAttended } from '../agents/permissions/answer.ts';
import { readTerms } from '../agents/permissions/terms.ts';
import { readDialog } from '../agents/screen/dialog.ts';
import { screenLines } from '../agents/screen/lines.ts';
import { readInputBox } from '../agents/screen/read.ts';
import type { Screen } from '../agents/screen/rule.ts';
import type { Tmux } from '../panes/connection.ts';
import type { AttemptFolder } from '../protocol/attempt-folder.ts';
import { pickOption, sendMessage, type Typist } from './typing.ts';

/** A CLI can show a dialog before it listens to keys. */
const PRESS_AGAIN_MS = 3000;
const MOST_PRESSES = 4;
/** A CLI with hooks shows its dialog while the hook runs, and takes a moment to put it away. */
const HOOK_ANSWERS_MS = 3000;

export const asLaunched = (agent: Agent, folder: AttemptFolder): Agent =>
  readTerms(folder)?.hooksOff ? { ...agent, hasStopHook: false } : agent;

/** Answers the dialogs for permission of a CLI that runs without our hooks, as the hook would have. */
export function answerDialogs(tmux: Tmux, typist: Typist, folder: AttemptFolder) {
  const { agent } = typist;
  const terms = readTerms(folder);
  let screen: Screen | null = null;
  let last: { fingerprint: string; at: number; presses: number } | null = null;
  /** A no ends the agent's turn, and this begins its next. */
  let reason: string | null = null;

  function explain(text: string): void {
    reason = null;
    sendMessage(tmux, typist, text).catch(() => {
      reason ??= text;
    });
  }

  /** Returns whether a dialog is being dealt with, and so is no reason to call anyone. */
  function answer(): boolean {
    const { activity, reason: rule, since } = typist.reading();
    if (!terms || !screen) return false;
    if (agent.hasStopHook)
      return activity === 'needs-input' && !rule.startsWith('hook') && Date.now() - since < HOOK_ANSWERS_MS;
    if (activity !== 'needs-input') {
      last = null;
      if (reason && readInputBox(agent, screen) === 'empty') explain(reason);
      return false;
    }

    const dialog = readDialog(agent, screen);
    // The title calls for a person a moment before the dialog is drawn, and after it has gone.
    if (!dialog)
      return (
        agent.adapter.wishIn !== undefined && Date.now() - Math.max(since, last?.at ?? 0) < PRESS_AGAIN_MS
      );
    const wish = agent.adapter.wishIn?.(agent.adapter.layout(screenLines(screen.text)).dialog ?? '');
    if (!wish) return false;

    const { fingerprint, options } = dialog;
    const earlier = last?.fingerprint === fingerprint ? last : null;
    if (earlier?.presses === 0 && isAttended(terms, folder)) return false;
    if (earlier?.presses && Math.abs(Date.now() - earlier.at) < PRESS_AGAIN_MS) return true;
    if (earlier?.presses === MOST_PRESSES) return false;

    const permission = answerWish(wish, terms, folder);
    last = { fingerprint, at: Date.now(), presses: permission ? (earlier?.presses ?? 0) + 1 : 0 };
    if (!permission) return false;
    if (permission.behavior === 'deny') reason = permission.message;
    const no = options.findLastIndex(({ label }) => /^(No|Cancel)\b/.test(label));
    pickOption(tmux, typist, fingerprint, permission.behavior === 'allow' ? 0 : no).catch(() => {});
    return true;
  }

  return {
    answer,
    see(next: Screen): void {
      screen = next;
    },
  };
}
