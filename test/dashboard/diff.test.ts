import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { breakCode } from '../../src/dashboard/diff/breaks.ts';
import { linesOf, locate } from '../../src/dashboard/diff/comment.ts';
import { readPatch } from '../../src/dashboard/diff/patch.ts';
import { colour } from '../../src/dashboard/diff/syntax/main.ts';
import { changedWords, shownText } from '../../src/dashboard/diff/words.ts';
import { span, widthOf } from '../../src/dashboard/text/line.ts';
import { readChange } from '../../src/git/change.ts';
import { makeRepo } from '../support/repo.ts';

const hunk = (...lines) => readPatch(['a/f b/f', '@@ -1 +1 @@', ...lines].join('\n'));

test('each line belongs to its file, through renames, binaries, modes and lines that look like headers', async () => {
  const repo = makeRepo({
    files: { 'a link': 'text\n', 'b-old': 'kept\n', 'd.sh': 'run\n', 'e.sql': 'one\n-- note\nthree\n' },
  });
  const base = repo.git('rev-parse', 'HEAD');
  rmSync(join(repo.dir, 'a link'));
  symlinkSync('d.sh', join(repo.dir, 'a link'));
  chmodSync(join(repo.dir, 'd.sh'), 0o755);
  repo.git('mv', 'b-old', 'b-new');
  repo.git('add', '--all');
  const head = repo.commit({ 'c.bin': '\0\x01', 'e.sql': 'one\n++ two\ndiff --git a b\nthree\n' });

  const { files } = await readChange({ root: repo.dir, commonDir: join(repo.dir, '.git') }, { base, head });
  const told = (patch) =>
    readPatch(patch).map(({ kind, now, text }) => (kind === 'note' ? text : `${kind} ${now} ${text}`));
  expect(Object.fromEntries(files.map(({ path, patch }) => [path, told(patch)]))).toEqual({
    'a link': ['removed 0 text', 'It is a link.', 'added 1 d.sh', 'No line break at the end of the file.'],
    'b-new': [],
    'c.bin': [],
    'd.sh': ['It is now executable.'],
    'e.sql': [
      'context 1 one',
      'removed 2 -- note',
      'added 2 ++ two',
      'added 3 diff --git a b',
      'context 4 three',
    ],
  });
});

test('a comment follows its lines when they move, and never lands on a look-alike', () => {
  const first = hunk('+if (a) {', '+  one();', '+}', '+if (b) {', '+  two();', '+}');
  const numbers = (at, ...lines) => locate(linesOf(first, ...at), hunk(...lines))?.map(({ now }) => now);
  const swapped = [' if (b) {', '   two();', ' }', '+start();', ' if (a) {', '   one();', ' }'];
  expect(numbers([5, 5], ...swapped)).toEqual([3]);
  expect(numbers([0, 2], ...swapped)).toEqual([5, 6, 7]);
  expect(numbers([5, 5], '+while (c) {', '+  three();', '+}')).toBe(undefined);
  expect(numbers([1, 1], '-  one();', '+  one(); more();')).toBe(undefined);
});

test('changed words are marked, but not in a line that was rewritten', () => {
  const marked = (...lines) =>
    hunk(...lines).map((line) => changedWords(line).map(({ from, to }) => shownText(line).slice(from, to)));
  expect(marked('-\tconst total = sum(a);', '+\tconst total = mean(a, b);')).toEqual([
    ['sum'],
    ['mean', ', b'],
  ]);
  expect(marked('-今日は世界です', '+今夜は世界です')).toEqual([['日'], ['夜']]);
  expect(marked('-call(first, second)', '+call(first,', '+  third)')).toEqual([['second'], [], []]);
  expect(marked('-return cached;', '+throw new Error();')).toEqual([[], []]);
  expect(marked('-text', '+text\r')).toEqual([[], ['<U+000D>']]);
});

test.each([
  ['a.ts', [' * says `this`', ' */', 'const a = "<b>" && 1;'], 'const'],
  ['a.py', ['    and so on.', '    """', '    return a'], 'return'],
  ['a.py', ['def a():', '    """', '    Says if.', '    """', '    return a'], 'return'],
  ['a.js', ['  of a text', '`;', 'const a = 1;'], 'const'],
])('colours do not turn inside out where a hunk of %s begins with %j', (path, lines, keyword) => {
  const tints = colour(path, lines, true).at(-1);
  const { from, to } = tints.find(({ style }) => style === 'review');
  expect(lines.at(-1).slice(from, to)).toBe(keyword);
  expect(tints.at(-1).to).toBeLessThan(lines.at(-1).length);
});

test('a broken line of code fills its rows and loses no character', () => {
  const pieces = fc.array(fc.constantFrom('a', 'word', ' ', '    ', ',', '漢', '한글', 'é', '👨‍👩‍👧'), {
    maxLength: 120,
    size: 'max',
  });
  const letters = (parts) => parts.map(({ text }) => text.replaceAll(' ', '')).join('');
  fc.assert(
    fc.property(pieces, fc.integer({ min: 20, max: 90 }), (texts, width) => {
      const line = texts.map((text) => span(text));
      const rows = breakCode(line, width, '');
      expect(new Set(rows.map(widthOf))).toEqual(new Set([width]));
      expect(letters(rows.flat())).toBe(letters(line));
    }),
  );
});
