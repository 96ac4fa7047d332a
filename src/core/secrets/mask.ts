import { TOKENS } from './recognise.ts';

export const MASK = '[masked]';

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Finds these values, even where a screen has broken one over lines, and all that has the form of a token. */
export function secretsPattern(values: Iterable<string>): RegExp {
  const wrapped = (value: string) => [...value].map(literal).join(value.length >= 16 ? '(?:\\n[ │]*)?' : '');
  const longestFirst = [...values].sort((a, b) => b.length - a.length);
  return new RegExp(
    [
      ...longestFirst.map((value) => (value.length > 200 ? literal(value) : wrapped(value))),
      TOKENS.source,
    ].join('|'),
    'g',
  );
}

/** The fields that hold anyone's words or a program's output. Ids, paths and SHAs have to stay as they are. */
const PROSE = new Set([
  ...[
    'text',
    'why',
    'summary',
    'evidence',
    'findings',
    'question',
    'options',
    'detail',
    'reason',
    'note',
    'title',
  ],
  ...['lastLines', 'error', 'red', 'trouble', 'command', 'nextAction', 'criteria', 'listed', 'given', 'body'],
  ...['description', 'subject'],
  ...['testsChanged', 'testChanges', 'flake', 'diff', 'message', 'failures'],
]);

/** A copy of plain data with its prose masked. */
export function maskProse<Value>(value: Value, mask: (text: string) => string, isProse = false): Value {
  if (typeof value === 'string') return (isProse ? mask(value) : value) as Value;
  if (Array.isArray(value)) return value.map((each) => maskProse(each, mask, isProse)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  // Elsewhere a `log` is a path and a `name` an id.
  // Among CI's `failures` it is the log itself, and a refused command is named by its line.
  const holdsProse = (key: string) =>
    PROSE.has(key) ||
    (key === 'log' && isProse) ||
    (key === 'name' && 'what' in value && value.what === 'command');
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, maskProse(each, mask, holdsProse(key))]),
  ) as Value;
}

/** Whether `masked` is `text`, but for what was masked in it. */
export const isMaskedFormOf = (masked: string, text: string): boolean =>
  masked === text ||
  (masked.includes(MASK) && new RegExp(`^${masked.split(MASK).map(literal).join('.+?')}$`, 's').test(text));
