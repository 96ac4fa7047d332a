import { relative } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import { unhandled } from '../../core/problem.ts';
import type { Refusal } from '../../core/reports.ts';
import { pathRefusal } from '../../core/sandbox/explain.ts';
import { hostRefusal } from '../../core/sandbox/hosts.ts';
import { shellQuote } from '../../core/text.ts';
import type { AttemptFolder } from '../../protocol/attempt-folder.ts';
import { workerSpellings } from '../grants.ts';
import { simpleCommands } from '../shell-line.ts';
import { isGranted } from './granted.ts';
import type { Terms, Wish } from './terms.ts';

/** What a person would have to allow for that wish, if anything. */
export function needOf(wish: Wish, terms: Terms, folder: AttemptFolder): Refusal | null {
  const forbidden = forbiddenBy(terms, wish);
  if (forbidden) return forbidden;
  if (terms.sandbox && terms.byPolicy?.includes(wish.kind) && !mayBeAsked(wish, terms)) return null;

  if (isGranted(wish, terms, folder)) return null;

  const name = nameOf(wish, terms, folder);
  const isAllowed =
    terms.allow.some((entry) => spaced(entry) === spaced(name) || entry === wish.tool) ||
    (wish.kind === 'command' &&
      !wish.isCut &&
      beginsLike(wish.line, [...workerSpellings(folder), ...terms.allow]));
  return isAllowed ? null : { what: 'command', name };
}

export function forbiddenBy({ sandbox, home }: Terms, wish: Wish): Refusal | null {
  if (sandbox?.hosts && wish.kind === 'web') return hostRefusal(sandbox.hosts, new URL(wish.url));
  if (!sandbox || wish.kind !== 'file') return null;
  return wish.paths.map((path) => pathRefusal(wish.use, path, sandbox.rules, home)).find(Boolean) ?? null;
}

/** Wider than the CLI's own matching, whatever that unwraps: a line counts if it holds all of a pattern's words. */
function mayBeAsked(wish: Wish, { askedCommands = [] }: Terms): boolean {
  if (wish.kind !== 'command') return false;
  const wordsOf = (text: string) => text.replace(/\\\n|["'\\]/g, '').match(/[\p{L}\p{N}]+/gu) ?? [];
  const line = wordsOf(wish.line).join(' ');
  return askedCommands.some((pattern) => wish.isCut || wordsOf(pattern).every((word) => line.includes(word)));
}

/** Its entry in `allow`. That holds nothing of this attempt, so that it fits the next one too. */
function nameOf(wish: Wish, { checkout }: Terms, folder: AttemptFolder): string {
  switch (wish.kind) {
    case 'command':
      return wish.line.trim().replaceAll(shellQuote(folder.command), '"$PANEFLEET"');
    case 'file':
      if (wish.paths.length === 0) return wish.tool;
      return `${wish.tool}(${wish.paths.map((path) => (isWithin(path, checkout) ? relative(checkout, path) : path))})`;
    case 'web':
      return `${wish.tool}(${new URL(wish.url).host})`;
    case 'tool':
      return wish.tool;
    default:
      return unhandled(wish);
  }
}

/** A screen breaks a long line where it likes. */
const spaced = (text: string): string => text.trim().replace(/\s+/g, ' ');

/** Only a line of one command, with nothing in it that runs another or writes a file. */
const beginsLike = (line: string, prefixes: string[]): boolean =>
  !/`|\$\(|[<>]/.test(line) &&
  simpleCommands(line).length === 1 &&
  prefixes.some((prefix) => `${line.trim()} `.startsWith(`${prefix.trim()} `));
