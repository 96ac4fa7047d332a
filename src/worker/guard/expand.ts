import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type {
  Command,
  CommandExpansionPart,
  ParameterExpansionPart,
  Redirection,
  Word,
  WordPart,
} from 'unbash';
import { isWithin } from './places.ts';
import { isKnown, pathOf, type Shell, UNKNOWN, variable } from './shell.ts';

/** Marks where an unquoted expansion splits into separate words. */
const SPLIT = '\x01';
const MOST_WORDS = 64;

/** The arguments that a word becomes. Globs stay as they are: they name files of the same folder. */
export function expand(word: Word, shell: Shell): string[] {
  let words = [''];
  for (const part of word.parts ?? []) {
    const endings = part.type === 'BraceExpansion' ? alternatives(part.text) : [splittable(part, shell)];
    words = words.flatMap((start) => endings.map((ending) => start + ending)).slice(0, MOST_WORDS);
  }
  return (word.parts ? words : [word.value])
    .map((text) => withHome(text, word, shell))
    .flatMap((text) => (text.includes(SPLIT) ? text.split(SPLIT).filter(Boolean) : [text]));
}

/** A word where the shell does not split: an assignment's value or a here-string. */
export const expandWhole = (word: Word, shell: Shell): string =>
  withHome(word.parts ? joinParts(word.parts, shell) : word.value, word, shell);

export function wordsOf({ name, args }: Command, shell: Shell): string[] {
  return [...(name ? [name] : []), ...args].flatMap((arg) => {
    if (arg.type === 'Word') return expand(arg, shell);
    return `${arg.name}=${arg.value.type === 'Word' && !arg.append ? expandWhole(arg.value, shell) : UNKNOWN}`;
  });
}

export function inputOf(redirects: readonly Redirection[], shell: Shell): string | undefined {
  const last = redirects.findLast(({ operator }) => operator.startsWith('<'));
  if (last?.type === 'HereDoc') return last.body.parts ? joinParts(last.body.parts, shell) : last.body.text;
  if (last?.type === 'HereString' && last.target) return expandWhole(last.target, shell);
  return last && UNKNOWN;
}

const joinParts = (parts: readonly WordPart[], shell: Shell): string =>
  parts.map((part) => partValue(part, shell)).join('');

function splittable(part: WordPart, shell: Shell): string {
  const value = partValue(part, shell);
  const splits = part.type === 'SimpleExpansion' || part.type === 'ParameterExpansion';
  return splits ? value.replace(/\s+/g, SPLIT) : value;
}

function partValue(part: WordPart, shell: Shell): string {
  switch (part.type) {
    case 'Literal':
    case 'Glob':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return joinParts(part.parts, shell);
    case 'SimpleExpansion':
      return variable(shell, part.text.slice(1)) ?? UNKNOWN;
    case 'ParameterExpansion':
      return parameterValue(part, shell);
    case 'CommandExpansion':
      return outputOf(part, shell);
    default:
      return UNKNOWN;
  }
}

function parameterValue(
  { parameter, prefix, index, operation }: ParameterExpansionPart,
  shell: Shell,
): string {
  if (prefix || index) return UNKNOWN;
  const value = variable(shell, parameter);
  if (!operation) return value ?? UNKNOWN;
  if (operation.type !== 'Default' || operation.operator.endsWith('+')) return UNKNOWN;
  return value || (operation.operator.endsWith('?') ? UNKNOWN : expandWhole(operation.operand, shell));
}

/** The few substitutions by which agents name a folder. */
function outputOf({ script }: CommandExpansionPart, shell: Shell): string {
  const command = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
  if (command?.type !== 'Command') return UNKNOWN;
  const args = command.args.map((arg) => (arg.type === 'Word' ? expandWhole(arg, shell) : UNKNOWN));
  const only = args.length === 1 && args.every(isKnown) ? args[0] : undefined;
  const { checkout, env } = shell.worker;
  switch (command.name?.value) {
    case 'pwd':
      return shell.cwd;
    case 'dirname':
      return only ? dirname(only) : UNKNOWN;
    case 'realpath':
      return only ? pathOf(only, shell.cwd) : UNKNOWN;
    case 'mktemp':
      return args.every((arg) => arg === '-d') ? join(env.TMPDIR || '/tmp', 'tmp.XXXXXX') : UNKNOWN;
    case 'git':
      return args.join(' ') === 'rev-parse --show-toplevel' && isWithin(shell.cwd, checkout)
        ? checkout
        : UNKNOWN;
    default:
      return UNKNOWN;
  }
}

function alternatives(braces: string): string[] {
  const inside = braces.slice(1, -1);
  const isPlainList = inside.includes(',') && ![...'{$`"\'\\'].some((mark) => inside.includes(mark));
  return isPlainList ? inside.split(',') : [UNKNOWN];
}

function withHome(text: string, word: Word, shell: Shell): string {
  if (!word.text.startsWith('~')) return text;
  const [first = ''] = text.split('/');
  const home = variable(shell, 'HOME') || homedir();
  const user = first.slice(1);
  const named: Record<string, string | undefined> = {
    '': home,
    '+': shell.cwd,
    '-': variable(shell, 'OLDPWD'),
  };
  return (named[user] ?? join(dirname(home), user)) + text.slice(first.length);
}
