import { setTimeout as sleep } from 'node:timers/promises';
import { readDialog } from '../../agents/screen/dialog.ts';
import { type InputBox, readInputBox } from '../../agents/screen/read.ts';
import { failed, refused } from '../../core/problem.ts';
import { serially } from '../../core/serially.ts';
import { capturePane } from '../../panes/capture.ts';
import type { Tmux } from '../../panes/connection.ts';
import { pasteText, pressKeys } from '../../panes/input.ts';
import type { Worker } from './worker.ts';

const LOOK_EVERY_MS = 40;
const PATIENCE_MS = 6000;
/** An Enter that follows a paste sooner is taken for part of it, and keys in one burst for a paste. */
const SETTLE_MS = 300;

// Whatever is typed to one pane takes turns, so that two messages never run into each other.

/** Types a message and submits it, looking at the pane before each step. Throws unless it is seen to arrive. */
export function sendMessage(
  tmux: Tmux,
  worker: Worker,
  text: string,
  beforeTyping?: () => void,
): Promise<void> {
  worker.speakTo(Date.now());
  return serially(worker.marker, async () => {
    const look = () => lookAt(tmux, worker);
    const before = await look();
    requireRoom(before.box, worker);
    beforeTyping?.();
    await pasteText(tmux, worker.marker, text);
    const shown = await until(
      look,
      (now) => now.text !== before.text && now.box !== 'empty',
      before.box === 'empty' ? PATIENCE_MS : SETTLE_MS,
    );
    await sleep(SETTLE_MS);
    const typed = await look();
    // At a dialog, Enter would give an approval that nobody meant.
    if (typed.box === 'absent')
      throw failed('a dialog came up while the message was being typed, so it was not submitted');
    if (!shown && before.box === 'empty' && typed.text === before.text)
      throw failed('the agent did not take the text in');
    await pressKeys(tmux, worker.marker, 'Enter');
    const arrived = (now: Look) =>
      typed.box === 'half-typed' ? now.box !== 'half-typed' : now.text !== before.text;
    // A pane that ends on the message has had it.
    if (!(await until(look, arrived, PATIENCE_MS).catch(() => true)))
      throw failed('the message was typed, but the agent was not seen to take it');
  });
}

/** Picks an option only if the dialog is still the one that the person saw. Returns the option's label. */
export function pickOption(tmux: Tmux, worker: Worker, fingerprint: string, place: number): Promise<string> {
  return serially(worker.marker, async () => {
    const dialog = readDialog(worker.agent, await lookAt(tmux, worker));
    const option = dialog?.fingerprint === fingerprint ? dialog.options[place] : undefined;
    if (!option) throw refused('That dialog is no longer the one on the screen, so nothing was pressed.');
    await press(tmux, worker, option.keys);
    return option.label;
  });
}

/** Gets a stalled agent going, unless its CLI is doing that already. */
export async function nudge(tmux: Tmux, worker: Worker, text: string): Promise<void> {
  if (worker.isRetrying()) return;
  const goOn = readDialog(worker.agent, await lookAt(tmux, worker))?.goOn;
  await (goOn ? serially(worker.marker, () => press(tmux, worker, goOn)) : sendMessage(tmux, worker, text));
}

type Look = { text: string; title: string; box: InputBox };

async function lookAt(tmux: Tmux, worker: Worker): Promise<Look> {
  const text = await capturePane(tmux, worker.marker);
  if (text === undefined) throw failed('its pane is gone');
  const screen = { text, title: worker.title() };
  return { ...screen, box: readInputBox(worker.agent, screen) };
}

function requireRoom(box: InputBox, worker: Worker): void {
  if (box === 'absent' || worker.reading().activity === 'needs-input')
    throw refused('it shows a dialog, and typing would answer that');
  if (box === 'half-typed') throw refused('its input box holds half-typed text, and the two would be joined');
  if (box === 'unknown' && !worker.isPlainCommand) throw refused('its input box is not on the screen yet');
}

async function until(
  look: () => Promise<Look>,
  holds: (now: Look) => boolean,
  patienceMs: number,
): Promise<boolean> {
  const deadline = performance.now() + patienceMs;
  while (!holds(await look())) {
    if (performance.now() > deadline) return false;
    await sleep(LOOK_EVERY_MS);
  }
  return true;
}

async function press(tmux: Tmux, { marker }: Worker, keys: string[]): Promise<void> {
  for (const [place, key] of keys.entries()) {
    if (place > 0) await sleep(SETTLE_MS / 2);
    await pressKeys(tmux, marker, key);
  }
}
