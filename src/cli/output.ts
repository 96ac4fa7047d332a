import { plainText } from '../core/text.ts';

export type JsonOption = { json?: boolean };

/** Prints the value under `--json`, and otherwise its wording for a person. */
export function show<Value>(options: JsonOption, value: Value, wording: (value: Value) => string): void {
  if (options.json) printJson(value);
  else print(wording(value));
}

/** Prints lines on stdout. Whatever an agent wrote in them, the terminal gets only text. */
export function print(text: string): void {
  if (text) process.stdout.write(lines(text));
}

export function printLines(each: string[]): void {
  print(each.map((line) => `${line}\n`).join(''));
}

/** Errors and refusals go to stderr, so that stdout holds only the result. */
export function warn(text: string): void {
  if (text) process.stderr.write(lines(text));
}

export function printJson(value: unknown): void {
  // JSON leaves DEL and the C1 controls raw, and a terminal would obey them.
  const json = JSON.stringify(value, null, 2).replace(
    /[\x7f-\x9f]/g,
    (raw) => `\\u00${raw.charCodeAt(0).toString(16)}`,
  );
  process.stdout.write(`${json}\n`);
}

const lines = (text: string): string => `${plainText(text).replace(/\n$/, '')}\n`;
