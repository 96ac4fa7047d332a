// A program whose layout is not known shows what is typed to it on some line, mostly its cursor's, after a prompt.

export type Sight = { text: string; cursor: { x: number; y: number } };

const FRAME = /^\s*[│┃║]|\s*[│┃║]$/g;
const PROMPT = /^.{0,60}?[^\p{L}\p{N}\s,.'"](?=\s|$)/u;
const WORD = /[\p{L}\p{N}]/u;
/** Of a message, enough to find it by on one line or two. */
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
export function placeOf(sight: Sight, message: string): string | null {
  const end = endOf(sight, message);
  return end && `${sight.cursor.x} ${end.above} ${end.line}`;
}

/** What a Backspace shows of a message whose Enter had shown nothing. */
export function fateOf(before: Sight, now: Sight, message: string): 'ignored' | 'taken' | 'unknown' {
  const was = endOf(before, message);
  const shortened = endOf(now, [...message].slice(0, -1).join(''));
  if (was && shortened?.above === was.above && shortened.line !== was.line) return 'ignored';
  const line = squeezed(now.text.split('\n')[now.cursor.y - (was?.above ?? 0)] ?? '');
  // With nothing left of it, the box would look the same had it been submitted.
  return [...message].length < 2 || line.includes(sampleOf(message)) ? 'unknown' : 'taken';
}

/** The line on which the message ends, perhaps wrapped, and how far above the cursor that is. */
function endOf({ text, cursor }: Sight, message: string): { line: string; above: number } | null {
  const sample = sampleOf(message);
  const lines = text.split('\n').map(squeezed);
  const row = lines.findLastIndex((line, at) => line && `${lines[at - 1] ?? ''}${line}`.endsWith(sample));
  return row < 0 || !sample ? null : { line: lines[row] ?? '', above: cursor.y - row };
}

const sampleOf = (message: string): string => squeezed(message).slice(-SAMPLE);

function typedIn(line: string): string {
  const typed = line.replace(FRAME, '').replace(PROMPT, '').trim();
  return WORD.test(typed) ? typed : '';
}

const squeezed = (text: string): string => text.replace(/[\s│┃║█]/g, '');
