/** A field of a header block. Its value lies from `start` to `end`, which is where the next field begins. */
export type Field = { name: string; keyStart: number; start: number; end: number; isPlain: boolean };

export const SEPARATOR = /[·•∙|]/;

const KNOWN =
  'run(?:[ _-]?id)?|coordinator|base(?:[ _-]branch)?|fork[ _-]?point|t0|source|wip(?:[ _-](?:cap|limit))?';
const KEY = new RegExp(
  String.raw`(?<![^\s·•∙|,;])[*_\`"]{0,3}(?:(${KNOWN})|([a-z][a-z\d_-]{0,30}?))[*_\`"]{0,3}` +
    String.raw`(?:([ \t]{0,20}[:=：])(?:\*\*|__|[*_\`](?=\s))?|(?=[\s·•∙|≤<]|$))`,
  'gi',
);
const LINE_OPENING = /(?:^|[\r\n])[\s>]*(?:#+\s+|[-*+]\s+|\d+[.)]\s+)?$/;
const AFTER_SEPARATOR = /(?:[·•∙|;\t]|\s[-–—/]\s|\S {2})\s*$/;
const CAP_WORDS = /^(?:builders?|reviewers?|total|max)$/i;

/** The `KEY: value` fields of a block of lines, in the ways that people mark them up. */
export function fieldsOf(block: string): Field[] {
  // A note in brackets holds no keys. It is filled in, since a run of spaces would read as a separator.
  const text = block.replace(/\([^()]*\)/g, (note) => note.replace(/[^\r\n]/g, '?'));
  const candidates = [...text.matchAll(KEY)].flatMap((match) => candidate(match, text) ?? []);
  const opened = new Set(candidates.filter(({ opens }) => opens).map(({ name }) => name));
  // A key in the middle of a value is that value's text when the field is also given properly.
  const keys = candidates.filter(({ name, opens }) => opens || (name !== 'run' && !opened.has(name)));
  return keys.map(({ opens: _, ...key }, index) => ({
    ...key,
    end: keys[index + 1]?.keyStart ?? block.length,
  }));
}

function candidate(match: RegExpExecArray, text: string): (Omit<Field, 'end'> & { opens: boolean }) | null {
  const [whole, known, other = '', colon] = match;
  if (!known && (!colon || CAP_WORDS.test(other))) return null;
  const key = known ?? other;
  const name = known ? canonical(known) : key;
  const start = match.index + whole.length;
  const before = text.slice(Math.max(0, match.index - 40), match.index);
  const line = text.slice(text.lastIndexOf('\n', match.index) + 1).split('\n', 1)[0] ?? '';
  const isUpper = key === key.toUpperCase();
  const isSeparated = SEPARATOR.test(line);
  const opens = LINE_OPENING.test(before) || AFTER_SEPARATOR.test(before);
  const givesCap = name === 'wip' && /^\s*(?:[\d≤<]|builders|reviewers)/i.test(text.slice(start, start + 40));
  const followsKey = /[:=][*_`\s]*$/.test(before) && !known;
  const isKey = opens
    ? Boolean(colon) || isUpper || isSeparated || givesCap
    : !followsKey &&
      (colon
        ? isUpper || (Boolean(known) && !isSeparated)
        : isUpper && !isSeparated && /^\W*RUN /.test(line));
  return isKey ? { name, keyStart: match.index, start, opens, isPlain: isUpper && Boolean(colon) } : null;
}

function canonical(key: string): string {
  const name = key.toLowerCase();
  if (name.startsWith('fork')) return 'forkPoint';
  return ['run', 'base', 'wip'].find((start) => name.startsWith(start)) ?? name;
}

/** A field's value without its markup; `null` when it is empty or a dash. */
export function fieldValue(block: string, { name, start, end }: Field): string | null {
  const isProse = name === 'source' || name === 'coordinator';
  const [written = ''] = block.slice(start, end).split(SEPARATOR);
  const lines = written.trim().split(/[\r\n]+/);
  // Only prose wraps, and a new list item or heading is never part of it.
  const firstApart = lines.findIndex(
    (line, index) => index > 0 && (!isProse || /^\s*[-*+#](?:\s|$)/.test(line)),
  );
  const value = lines
    .slice(0, firstApart < 0 ? undefined : firstApart)
    .map((line) => line.replace(/^\s*>/, ''))
    .join(' ')
    .replace(/`|\*\*/g, '')
    .replace(/\s+/g, ' ')
    .replace(isProse ? /$/ : / (?:\(|[-–—#] ).*/, '')
    .replace(/^ ?[-–—] (?=\S)|(?: [-–—/]|[,;\\])? ?$/g, '')
    .trim()
    .replace(/^(["'“])(.*)["'”]$/, '$2');
  return /^[-–—]?$/.test(value) ? null : value;
}
