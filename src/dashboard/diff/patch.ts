/** A run of removed lines, and the added ones that follow it. */
export type Replacement = { removed: DiffLine[]; added: DiffLine[] };

export type DiffLine = {
  /** The text of a `hunk` is the function that it lies in. */
  kind: 'hunk' | 'note' | 'context' | 'added' | 'removed';
  text: string;
  /** Its number in the old file and in the new one. Where it is not in one, that of the next line that is. */
  old: number;
  now: number;
  /** Where its hunk begins among the file's lines. */
  hunk: number;
  replacement: Replacement | null;
};

export const SIGNS = { hunk: '', note: '', context: ' ', added: '+', removed: '-' };

export const isCode = ({ kind }: DiffLine): boolean => kind !== 'hunk' && kind !== 'note';

const MODES: Record<string, string> = {
  100644: 'a plain file',
  100755: 'executable',
  120000: 'a link',
  160000: 'a submodule',
};

/** Numbers the lines of one file's patch. Of git's headers, only what they say of its mode is kept. */
export function readPatch(patch: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let inHunk = false;
  let [old, now, hunk] = [0, 0, 0];
  let replacement: Replacement | null = null;

  function add(kind: DiffLine['kind'], text: string): void {
    const changed = kind === 'added' || kind === 'removed';
    if (changed) replacement ??= { removed: [], added: [] };
    else if (kind !== 'note') replacement = null;
    const line = { kind, text, old, now, hunk, replacement: changed ? replacement : null };
    lines.push(line);
    if (changed) replacement?.[kind].push(line);
    if (kind === 'context' || kind === 'removed') old++;
    if (kind === 'context' || kind === 'added') now++;
  }

  // The first line is the rest of git's heading, which holds the file's name.
  for (const text of patch.split('\n').slice(1)) {
    if (text.startsWith('@@')) {
      const [, from, to, within = ''] = /^@@ -(\d+)\S* \+(\d+)\S* @@ ?(.*)/s.exec(text) ?? [];
      [old, now, hunk, inHunk] = [Number(from), Number(to), lines.length, true];
      if (old > 1 || now > 1) add('hunk', within);
    } else if (text.startsWith('diff --git ')) inHunk = false;
    else if (!inHunk) {
      const [, change, mode = ''] = /^(new|new file) mode (\d+)$/.exec(text) ?? [];
      if (change === 'new' || (change && mode !== '100644'))
        add('note', `It is ${change === 'new' ? 'now ' : ''}${MODES[mode] ?? mode}.`);
    } else if (text[0] === '+') add('added', text.slice(1));
    else if (text[0] === '-') add('removed', text.slice(1));
    else if (text[0] === ' ') add('context', text.slice(1));
    else if (text) add('note', 'No line break at the end of the file.');
  }
  return lines;
}
