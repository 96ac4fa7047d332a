import type { Diff as Patch } from '../../git/diff.ts';

export type DiffLine = {
  kind: 'file' | 'hunk' | 'added' | 'removed' | 'context' | 'note' | 'caution';
  text: string;
  /** In the new file; in the old one for a line that was removed. */
  number: number | null;
  /** The index of the hunk that it belongs to, or that follows it. */
  hunk: number;
};

/** `hunk` is its first. */
export type DiffFile = { path: string; change: string; added: number; removed: number; hunk: number };

/** `line` is where it starts in the diff. A file with no changed lines has one hunk, to comment on. */
type Hunk = { file: number; line: number; where: string };

export type Diff = {
  sha: string;
  /** The unit's pinned head when the diff was made. While a builder works, `sha` may be past it. */
  head: string | null;
  against: { kind: 'base' | 'reviewed'; name: string };
  files: DiffFile[];
  hunks: Hunk[];
  lines: DiffLine[];
  /** It is too long, and its end is not shown. */
  cut: boolean;
};

/** A remark on a hunk, kept until the head is rejected with it. */
export type Comment = { unit: string; sha: string; where: string; text: string };

export const commentsOn = (comments: Comment[], unit: string, sha: string | null): Comment[] =>
  comments.filter((comment) => comment.unit === unit && comment.sha === sha);

/** Numbers the lines of a patch and finds its hunks. Git's own headers are left out. */
export function readPatch(
  patch: Patch,
  cautions: string[] = [],
): Pick<Diff, 'files' | 'hunks' | 'lines' | 'cut'> {
  const files: DiffFile[] = [];
  const hunks: Hunk[] = [];
  const lines: DiffLine[] = [];
  let heading = '';
  let inHunk = false;
  let oldNumber = 0;
  let newNumber = 0;
  const add = (kind: DiffLine['kind'], text: string, number: number | null = null): void => {
    lines.push({ kind, text, number, hunk: hunks.length - 1 });
  };

  for (const text of cautions) add('caution', text);

  function startFile(): void {
    const {
      path = heading,
      renamedFrom,
      status = 'modified',
      added,
      removed,
    } = patch.files[files.length] ?? {};
    files.push({ path, change: status, added: added ?? 0, removed: removed ?? 0, hunk: hunks.length });
    hunks.push({ file: files.length - 1, line: lines.length, where: path });
    add(
      'file',
      renamedFrom ? `${renamedFrom} → ${path}` : status === 'modified' ? path : `${path} (${status})`,
    );
  }

  function startHunk(text: string): void {
    const [, from = '0', to = '0', count = '1'] = /^@@ -(\d+)\S* \+(\d+)(?:,(\d+))?/.exec(text) ?? [];
    [oldNumber, newNumber] = [Number(from), Number(to)];
    const path = files.at(-1)?.path;
    const where =
      count === '0' ? `${path}` : `${path}:${to}${count === '1' ? '' : `-${newNumber + Number(count) - 1}`}`;
    // The file's first hunk takes the place of the one that stood for the whole file.
    if (lines[hunks.at(-1)?.line ?? 0]?.kind === 'file') hunks.pop();
    hunks.push({ file: files.length - 1, line: lines.length, where });
    add('hunk', text);
  }

  for (const text of patch.text.split('\n')) {
    if (text.startsWith('diff --git ')) {
      // A file that turns into a link has two patches under one heading.
      const again = text === heading;
      [heading, inHunk] = [text, false];
      if (!again) startFile();
    } else if (text.startsWith('@@')) {
      startHunk(text);
      inHunk = true;
    } else if (!inHunk) {
      if (/^(Binary|old mode|new mode|new file mode (?!100644))/.test(text)) add('note', text);
    } else if (text[0] === '+') add('added', text.slice(1), newNumber++);
    else if (text[0] === '-') add('removed', text.slice(1), oldNumber++);
    else if (text[0] === ' ') {
      oldNumber++;
      add('context', text.slice(1), newNumber++);
    } else if (text) add('note', text);
  }
  if (patch.cut)
    add('note', `The diff is too long, and stops here, in file ${files.length} of ${patch.fileCount}.`);
  return { files, hunks, lines, cut: patch.cut };
}
