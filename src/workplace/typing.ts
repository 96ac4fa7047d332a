import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent } from '../agents/adapter.ts';
import { readDialog } from '../agents/screen/dialog.ts';
import { plainLayout } from '../agents/screen/plain.ts';
import { type InputBox, readInputBox } from '../agents/screen/read.ts';
import { failed, refused } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import type { Reading } from '../core/view/types.ts';
import { capturePane } from '../panes/capture.ts';
import type { Tmux } from '../panes/connection.ts';
import { pasteText, pressKeys } from '../panes/input.ts';
import type { trackLiveness } from './liveness.ts';

type Typist = {
  agent: Agent;
  marker: string;
  reading(): Reading;
  liveness: ReturnType<typeof trackLiveness>;
};

const LOOK_EVERY_MS = 40;
const PATIENCE_MS = 6000;
/** An Enter that follows a paste sooner is taken for part of it, and keys in one burst for a paste. */
const SETTLE_MS = 300;

// Whatever is typed to one pane goes in order, so that two messages never run into each other.

/** Types a message and submits it, looking at the pane before each step. Throws unless it is seen to arrive. */
export function sendMessage(
  tmux: Tmux,
  typist: Typist,
  text: string,
  beforeTyping?: () => void,
): Promise<void> {
  typist.liveness.speakTo(Date.now());
  return serially(typist.marker, async () => {
    const look = () => lookAt(tmux, typist);
    const before = await look();
    requireEmptyBox(before.box, typist);
    beforeTyping?.();
    await pasteText(tmux, typist.marker, text);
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
    await pressKeys(tmux, typist.marker, 'Enter');
    const arrived = (now: Look) =>
      typed.box === 'half-typed' ? now.box !== 'half-typed' : now.text !== before.text;
    // A pane that ends on the message has had it.
    if (!(await until(look, arrived, PATIENCE_MS).catch(() => true)))
      throw failed('the message was typed, but the agent was not seen to take it');
  });
}

/** Picks an option only if the dialog is still the one that the person saw. Returns the option's label. */
export function pickOption(tmux: Tmux, typist: Typist, fingerprint: string, place: number): Promise<string> {
  return serially(typist.marker, async () => {
    const dialog = readDialog(typist.agent, await lookAt(tmux, typist));
    const option = dialog?.fingerprint === fingerprint ? dialog.options[place] : undefined;
    if (!option) throw refused('That dialog is no longer the one on the screen, so nothing was pressed.');
    await press(tmux, typist, option.keys);
    return option.label;
  });
}

/** Gets a stalled agent going, unless its CLI is doing that already. */
export async function nudge(tmux: Tmux, typist: Typist, text: string): Promise<void> {
  if (typist.liveness.isRetrying()) return;
  const goOn = readDialog(typist.agent, await lookAt(tmux, typist))?.goOn;
  await (goOn ? serially(typist.marker, () => press(tmux, typist, goOn)) : sendMessage(tmux, typist, text));
}

type Look = { text: string; title: string; box: InputBox };

async function lookAt(tmux: Tmux, typist: Typist): Promise<Look> {
  const text = await capturePane(tmux, typist.marker);
  if (text === undefined) throw failed('its pane is gone');
  const screen = { text, title: typist.liveness.title() };
  return { ...screen, box: readInputBox(typist.agent, screen) };
}

function requireEmptyBox(box: InputBox, typist: Typist): void {
  if (box === 'absent' || typist.reading().activity === 'needs-input')
    throw refused('it shows a dialog, and typing would answer that');
  if (box === 'half-typed') throw refused('its input box holds half-typed text, and the two would be joined');
  if (box === 'unknown' && typist.agent.adapter.layout !== plainLayout)
    throw refused('its input box is not on the screen yet');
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

async function press(tmux: Tmux, { marker }: Typist, keys: string[]): Promise<void> {
  for (const [place, key] of keys.entries()) {
    if (place > 0) await sleep(SETTLE_MS / 2);
    await pressKeys(tmux, marker, key);
  }
}
