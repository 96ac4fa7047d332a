import type { LaunchRequest } from './adapter.ts';
import { writeSettings } from './settings.ts';

/** Linux takes 128 KiB in one argument; the rest is room for a flag's name. */
const ARGUMENT_BYTES = 120 * 1024;

export const fitsArgument = (text: string): boolean => Buffer.byteLength(text) <= ARGUMENT_BYTES;

/** The prompt in a form that no CLI takes for a flag, a slash command or a shell line. */
export const firstMessage = (prompt: string, isTask: boolean): string =>
  `${/^(\p{L}|# )/u.test(prompt) ? '' : `${isTask ? 'Your task' : 'A message for you'}:\n\n`}${prompt.replaceAll('\0', '\ufffd')}`;

/** Words to be typed. With one of these first, a CLI would run them, and a shell line even outside its sandbox. */
export const asWords = (text: string): string =>
  /^\s*[!/#@&?$]/.test(text) ? `A message for you: ${text}` : text;

/** Stands in for a prompt that is too long for the CLI to be given. */
export const pointerTo = ({ folder, prompt }: LaunchRequest): string =>
  `Your task is too long for this message. Read all of ${writeSettings(folder, 'message.md', prompt)}, to its last line, and do what it says.`;

/** Cuts a text before words, at single spaces, into at most `most` arguments. `null` if that cannot be done. */
export function splitIntoArguments(text: string, most: number): string[] | null {
  if (fitsArgument(text)) return [text];
  const head = Buffer.from(text).subarray(0, ARGUMENT_BYTES).toString();
  const cut = [...head.matchAll(/(?<=\S) (?=[a-z])/gi)].at(-1)?.index;
  const rest = cut && most > 1 ? splitIntoArguments(text.slice(cut + 1), most - 1) : null;
  return rest && [text.slice(0, cut), ...rest];
}
