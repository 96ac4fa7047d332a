// A program whose layout is not known shows what is typed to it on some line, mostly its cursor's, after a prompt.

export type Sight = { text: string; cursor: { x: number; y: number } };

const FRAME = /^\s*[│┃║]|\s*[│┃║]$/g;
const PROMPT = /^.{0,60}?[^\p{L}\p{N}\s,.'"](?=\s|$)/u;
const WORD = /[\p{L}\p{N}]/u;
/** Of a message, enough to find it by and too little to be wrapped often. */
const SAMPLE = 8;

/** Whether someone's text stands before the cursor. A placeholder stands after it. */
export function isHalfTyped({ text, cursor }: Sight): boolean {
  const line = text.split('\n')[cursor.y] ?? '';
  const typed = typedIn(line);
  const endsInPrompt = /[>$#%❯›»:]$/.test(line) && cursor.x > line.length;
  const isProgress = /(?:\.{3}|…)$/.test(line);
  return typed !== '' && cursor.x > line.lastIndexOf(typed) && !endsInPrompt && !isProgress;
}

/** Whether the message has run into text that was there before, which the cursor did not give away. */
export function isJoined(before: Sight, after: Sight, message: string): boolean {
  const whole = squeezed(message);
  const old = new Set(before.text.split('\n').map(squeezed));
  const changed = after.text
    .split('\n')
    .map(squeezed)
    .filter((line) => !old.has(line));
  return before.text.split('\n').some((line) => {
    const typed = squeezed(typedIn(line));
    const joins = (now: string) =>
      now.startsWith(`${squeezed(line)}${whole.slice(0, SAMPLE)}`) ||
      now.endsWith(`${whole.slice(-SAMPLE)}${typed}`);
    return typed !== '' && !/[>$#%❯›»:]$/.test(typed) && changed.some(joins);
  });
}

/** Where the message's end stands, in words that stay the same until it is taken; `null` if it is not shown. */
export function placeOf({ text, cursor }: Sight, message: string): string | null {
  const lines = text.split('\n').map(squeezed);
  const row = lines.findLastIndex((line) => line.endsWith(squeezed(message).slice(-SAMPLE)));
  return row < 0 ? null : `${cursor.x} ${cursor.y - row} ${lines[row]}`;
}

/** Whether the message stands where it stood, less its last character. */
export function isShortened(before: Sight, now: Sight, message: string): boolean {
  const lines = before.text.split('\n').map(squeezed);
  const row = lines.findLastIndex((line) => line.endsWith(squeezed(message).slice(-SAMPLE)));
  const shortened = [...(lines[row] ?? '')].slice(0, -1).join('');
  // With nothing left of it, the box would look the same had it been submitted.
  return [...message].length > 1 && row >= 0 && squeezed(now.text.split('\n')[row] ?? '') === shortened;
}

function typedIn(line: string): string {
  const typed = line.replace(FRAME, '').replace(PROMPT, '').trim();
  return WORD.test(typed) ? typed : '';
}

const squeezed = (text: string): string => text.replace(/[\s│┃║█]/g, '');
