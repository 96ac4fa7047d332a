import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { shellQuote } from '../core/text.ts';
import type { Env } from '../core/words.ts';
import type { AttemptFolder } from '../protocol/attempt-folder.ts';

import { type Table, tableAt } from './table.ts';

/** One of a CLI's own settings files. A missing or broken one is the CLI's to complain of, and reads as empty. */
export function readSettings(file: string): Table {
  try {
    const text = new TextDecoder().decode(readFileSync(file));
    return tableAt(file.endsWith('.toml') ? parseToml(text) : parseJsonc(text));
  } catch {
    return {};
  }
}

/** Settings that the user's checkout has and the attempt's lacks, as it does any untracked file. */
export const localSettings = ({ root, checkout }: { root: string; checkout: string }, path: string): Table =>
  existsSync(join(checkout, path)) ? {} : readSettings(join(root, path));

/** Writes a file for the CLI to load, and returns its path. */
export function writeSettings(folder: AttemptFolder, name: string, text: string): string {
  const file = join(folder.agent, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o600 });
  return file;
}

export const homeOf = (env: Env): string => env.HOME || homedir();

export const hookCommand = (folder: AttemptFolder): string => `${shellQuote(folder.command)} hook`;

export const hasFlag = (args: string[], ...flags: string[]): boolean =>
  args.some((arg) => flags.some((flag) => arg === flag || arg.startsWith(`${flag}=`)));

/** A flag's value, and the arguments without the flag. */
export function takeFlag(args: string[], flag: string): { value?: string; rest: string[] } {
  const index = args.findIndex((arg) => hasFlag([arg], flag));
  if (index < 0) return { rest: args };
  return args[index] === flag
    ? { value: args[index + 1], rest: args.toSpliced(index, 2) }
    : { value: args[index]?.slice(flag.length + 1), rest: args.toSpliced(index, 1) };
}
