import { oneLine } from '../../core/text.ts';
import type { Activity } from '../../core/words.ts';

const MOST_CHARACTERS = 600;
const BULLETS = /^[ \t]*[∷■✕┃│•◦✻⬝⎿└\u2800-\u28ff]+|│$/gmu;
const COUNTDOWNS = /\s?[·[(]\s?(?:retrying|attempt|\d+s •|esc to cancel).*| Retrying in .*/i;

/** What differs between two showings of one error. */
const PARTICULARS = [
  /\b\d{4}-\d\d-\d\d[T ][\d:.]+Z?|(?<![\w.])\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?/gi,
  /\b\d+(?:\.\d+)? ?(?:ms|s|seconds?|minutes?|tokens)\b/g,
  /(?<![\w-])(?=[\w-]*\d)(?:req[_-][\w-]+|[\da-f-]{12,}(?:-[a-z]{3})?\b)/gi,
  /(?<=^|[\s'"`(])\/[^\s/'"`]+\/[^\s'"`),]+/g,
];

/** One line that does not change while the screen shows the same thing, in this pane or another. */
export function stableDetail(text: string, activity: Activity): string | null {
  let detail = oneLine(text.replace(BULLETS, ''), MOST_CHARACTERS);
  if (activity === 'throttled') detail = detail.replace(COUNTDOWNS, '');
  if (activity === 'errored') detail = PARTICULARS.reduce((rest, it) => rest.replace(it, '…'), detail);
  return detail || null;
}
