import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent } from '../agents/adapter.ts';
import { readDialog } from '../agents/screen/dialog.ts';
import { plainLayout } from '../agents/screen/plain.ts';
import { type InputBox, readInputBox } from '../agents/screen/read.ts';
import { failed, refused } from '../core/problem.ts';
import { serially } from '../core/serially.ts';
import { plainText } from '../core/text.ts';
import type { Reading } from '../core/view/types.ts';
import { capturePane } from '../panes/capture.ts';
import type { Tmux } from '../panes/connection.ts';
import { cursorOf } from '../panes/cursor.ts';
import { pasteText, pressKeys } from '../panes/input.ts';
import type { trackLiveness } from './liveness.ts';
import { fateOf, isHalfTyped, isJoined, placeOf, type Sight } from './prompt-line.ts';

export type Typist = {
  agent: Agent;
  marker: string;
  reading(): Reading;
  liveness: ReturnType<typeof trackLiveness>;
};

const LOOK_EVERY_MS = 40;
const PATIENCE_MS = 6000;
/** An Enter that follows a paste sooner is taken for part of it, and keys in one burst for a paste. */
const SETTLE_MS = 300;
/** Some programs ignore Enter for longer than that. These are the pauses before each further try. */
const LONGER_PAUSES_MS = [1500, 3000];
const ENTER_SHOWS_MS = 1000;
const KEYS_AT_ONCE = 500;

const HALF_TYPED = 'its input box holds half-typed text, and the two would be joined';
const DIALOG_CAME = 'a dialog came up while the message was being typed, so it was not submitted';

// Whatever is typed to one pane goes in order, so that two messages never run into each other.

/** Types a message and submits it, looking at the pane before each step. Throws unless it is seen to arrive. */
export function sendMessage(
  tmux: Tmux,
  typist: Typist,
  text: string,
  beforeTyping?: () => unknown,
): Promise<void> {
  typist.liveness.speakTo(Date.now());
  return serially(typist.marker, async () => {
    const look = () => lookAt(tmux, typist);
    const before = await look();
    requireEmptyBox(before.box, typist);
    await beforeTyping?.();
    // Without bracketed paste, a line break at its end would be a second Enter.
    await pasteText(tmux, typist.marker, text.trimEnd());
    const shown = await until(
      look,
      (now) => now.text !== before.text && now.box !== 'empty',
      before.box === 'empty' ? PATIENCE_MS : SETTLE_MS,
    );
    await sleep(SETTLE_MS);
    const typed = await look();
    // At a dialog, Enter would give an approval that nobody meant.
    if (typed.box === 'absent') throw failed(DIALOG_CAME);
    if (!shown && before.box === 'empty' && typed.text === before.text)
      throw failed('the agent did not take the text in');
    if (isPlain(typist)) return submitPlainly(tmux, typist, plainText(text).trimEnd(), before, typed);
    await pressKeys(tmux, typist.marker, 'Enter');
    const arrived = (now: Look) =>
      typed.box === 'half-typed' ? now.box !== 'half-typed' : now.text !== before.text;
    // A pane that ends on the message has had it.
    if (!(await until(look, arrived, PATIENCE_MS).catch(() => true))) throw unseen();
  });
}

/**
 * To a program that only its screen tells of. Keys are taken in order, so one that shows a Backspace with the
 * message still there has ignored the Enter before it. Only then is another safe: it could approve something.
 */
async function submitPlainly(
  tmux: Tmux,
  typist: Typist,
  text: string,
  before: Look,
  pasted: Look,
): Promise<void> {
  const { marker } = typist;
  const look = () => lookAt(tmux, typist);
  const characters = [...text];
  const takeBack = async (why: string): Promise<never> => {
    for (let left = characters.length; left > 0; left -= KEYS_AT_ONCE)
      await pressKeys(tmux, marker, ...Array<string>(Math.min(left, KEYS_AT_ONCE)).fill('BSpace'));
    throw refused(why);
  };
  if (isJoined(before, pasted, text)) await takeBack(HALF_TYPED);

  let typed = pasted;
  for (const pause of [...LONGER_PAUSES_MS, null]) {
    const place = placeOf(typed, text);
    const hasMoved = (now: Look) =>
      place === null
        ? now.text !== typed.text || now.cursor.y !== typed.cursor.y
        : placeOf(now, text) !== place;
    const isTaken = (patienceMs: number) => until(look, hasMoved, patienceMs).catch(() => true);
    await pressKeys(tmux, marker, 'Enter');
    if (await isTaken(place === null ? PATIENCE_MS : ENTER_SHOWS_MS)) return;
    if (place === null) throw unseen();
    if (pause === null) break;

    await pressKeys(tmux, marker, 'BSpace');
    if (!(await isTaken(PATIENCE_MS))) throw unseen();
    await sleep(SETTLE_MS);
    const now = await look().catch(() => null);
    const fate = now ? fateOf(typed, now, text) : 'taken';
    if (fate === 'taken') return;
    if (fate === 'unknown') throw unseen();
    await pasteText(tmux, marker, characters.at(-1) ?? '');
    await sleep(pause);
    typed = await look();
    if (typed.box === 'absent') throw failed(DIALOG_CAME);
  }
  await takeBack('it ignored Enter, so the message was taken out of its input box again');
}

const unseen = () => failed('the message was typed, but the agent was not seen to take it');

const isPlain = ({ agent }: Typist): boolean => agent.adapter.layout === plainLayout;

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

type Look = Sight & { title: string; box: InputBox };

async function lookAt(tmux: Tmux, typist: Typist): Promise<Look> {
  const [text, cursor] = await Promise.all([capturePane(tmux, typist.marker), cursorOf(tmux, typist.marker)]);
  if (text === undefined || !cursor) throw failed('its pane is gone');
  const screen = { text, cursor, title: typist.liveness.title() };
  const box = readInputBox(typist.agent, screen);
  return { ...screen, box: box === 'unknown' && isPlain(typist) && isHalfTyped(screen) ? 'half-typed' : box };
}

function requireEmptyBox(box: InputBox, typist: Typist): void {
  if (box === 'absent' || typist.reading().activity === 'needs-input')
    throw refused('it shows a dialog, and typing would answer that');
  if (box === 'half-typed') throw refused(HALF_TYPED);
  if (box === 'unknown' && !isPlain(typist)) throw refused('its input box is not on the screen yet');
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
