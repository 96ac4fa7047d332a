import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseEnv } from 'node:util';
import { MASK, maskProse, secretsPattern } from '../core/secrets/mask.ts';
import { secretsInFile, secretsOf } from '../core/secrets/recognise.ts';

// The secrets that this process has come across. All that it stores, shows or sends is masked by them.

const known = new Set<string>();
let pattern: RegExp | undefined;

export const knownSecrets = (): string[] => [...known];

export const secretPattern = (): RegExp => (pattern ??= secretsPattern(known));

export const mask = (text: string): string => text.replace(secretPattern(), MASK);

export const masked = <Value>(value: Value): Value => maskProse(value, mask);

export function learn(values: string[]): void {
  const { size } = known;
  for (const value of values) known.add(value);
  if (known.size > size) pattern = undefined;
}

export const learnEnvironment = (env: NodeJS.ProcessEnv): void =>
  learn(Object.entries(env).flatMap(([name, value = '']) => secretsOf(name, value)));

const MOST_FILES = 200;
const MOST_BYTES = 256 * 1024;
const INSTALLED = /(^|\/)(node_modules|\.?venv|vendor|\.git)\/?$/;
const CODE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|c|h|md|html|css|lock|map)$/;
const read = new Map<string, number>();

/** Reads the `copy` files of a checkout, and the settings nearest the top of copied folders. */
export function learnCopies(root: string, copy: string[]): void {
  const files = copy.map((entry) => join(root, entry));
  for (const [place, file] of files.entries()) {
    if (place >= MOST_FILES + copy.length) return;
    try {
      const stats = statSync(file);
      if (stats.isDirectory() && !INSTALLED.test(file))
        files.push(
          ...readdirSync(file)
            .filter((name) => !CODE.test(name))
            .slice(0, MOST_FILES)
            .map((name) => join(file, name)),
        );
      if (!stats.isFile() || stats.size > MOST_BYTES || read.get(file) === stats.ctimeMs) continue;
      read.set(file, stats.ctimeMs);
      const text = readFileSync(file, 'utf8');
      learn(secretsInFile(text));
      if (/\.env\b/.test(basename(file))) learnEnvironment(parseEnv(text));
    } catch {
      // What cannot be read cannot be copied either, and that is reported.
    }
  }
}
