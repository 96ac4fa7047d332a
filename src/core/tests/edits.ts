import { wordsOf } from './judges.ts';

// What can be told from the text of a change alone. Each errs towards a run of the checks, or a reason.

const OPENER =
  /^(?:await )?(?:test|it|describe|suite)\s*\(|^(?:async )?def test|^class \w*Test|^func (?:Test|Example|Benchmark|Fuzz)|^(?:async )?fn \w+\(\)/;
const IMPORT = /^(?:import |from \S+ import |use |#include |(?:const|let|var) [^=]+= require\()/;
const MARK = /^(?:@|#\[)/;
const FILLER = /^(?:$|\/\/|#(?!\[)|\/\*|\*|[\])}]+[;,]?$|\) *(?:->.*)?:$)/;
const SKIP = /\b(?:skip\w*|only|todo|xfail|xit|xdescribe|expectedFailure|autouse)\b|#\[ignore/i;
const SKIPPED =
  /\.(?:skip|only|todo)\b|\b(?:xit|xdescribe|xtest)\(|\bskip: |@[\w.]*(?:skip|xfail|expectedFailure)|\.[Ss]kip\w*\(|#\[ignore/;

const ONLY = /\b(?:it|test|describe|suite|context)\.only\b|\bf(?:it|describe)\(/;

const linesOf = (text: string): string[] => text.split(/\r?\n/).filter((line) => line.trim());

/** Whether a test file gained whole tests and imports, and is otherwise as it was. */
export function onlyAddsTests(before: string, after: string): boolean {
  const old = linesOf(before);
  const added: string[][] = [[]];
  let next = 0;
  for (const line of linesOf(after)) {
    const was = old[next];
    if (was === undefined || !(line === was || widensImport(was, line))) added.at(-1)?.push(line);
    else next = added.push([]) - 1;
  }
  // In Python a second test of the same name replaces the first.
  const nameOf = (line: string) => /^\s*(?:async )?(?:def|class) (\w+)/.exec(line)?.[1];
  const names = new Set(old.flatMap((line) => nameOf(line) ?? []));
  return (
    next === old.length &&
    added.every(isWholeTests) &&
    !added.flat().some((line) => names.has(nameOf(line) ?? ''))
  );
}

const widensImport = (was: string, line: string): boolean =>
  IMPORT.test(was) && IMPORT.test(line) && wordsOf(was).every((word) => wordsOf(line).includes(word));

function isWholeTests(lines: string[]): boolean {
  const depthOf = (line: string) => line.search(/\S/);
  const depth = depthOf(lines[0] ?? '');
  const outer = lines.filter((line) => depthOf(line) <= depth).map((line) => line.trim());
  const code = outer.filter((line) => !FILLER.test(line));
  return (
    lines.every((line) => depthOf(line) >= depth) &&
    // A comment by itself may be a directive.
    (lines.length === 0 ||
      code.some((line) => OPENER.test(line)) ||
      (outer.length === lines.length && outer.every((line) => IMPORT.test(line)))) &&
    !outer.some((line) => /^\/\/ ?(go:|\+build)/.test(line)) &&
    // A mark at the end would be on a test that was there before.
    !MARK.test(code.at(-1) ?? '') &&
    code.every((line) => [OPENER, IMPORT, MARK].some((kind) => kind.test(line)) && !SKIP.test(line)) &&
    !outer.some((line) => line.startsWith('/*') && !lines.join('').includes('*/'))
  );
}

/** For runners that report no names: the tests that these texts no longer declare, and the skips that they gained. */
export function droppedByText(files: { path: string; before: string; after: string }[]): string[] {
  const trimmed = (text: string) => linesOf(text).map((line) => line.trim());
  const kept = new Set(files.flatMap(({ after }) => trimmed(after)));
  const had = new Set(files.flatMap(({ before }) => trimmed(before)));
  return files.flatMap(({ path, before, after }) => {
    const gone = trimmed(before).filter((line) => OPENER.test(line) && !kept.has(line));
    // A new file can switch off the tests of every other.
    const skips = trimmed(after).filter((line) => (before ? SKIPPED : ONLY).test(line) && !had.has(line));
    const isLost = !after && gone.length === 0 && trimmed(before).some((line) => !kept.has(line));
    return [
      ...(isLost ? [`gone: ${path}`] : []),
      ...gone.map((line) => `gone: ${path} › ${line}`),
      ...skips.map((line) => `skipped: ${path} › ${line}`),
    ];
  });
}

const FORGIVING = /\bexit 0|\|\| *(?:true|:|exit|echo)|; *true\b/g;

/** Whether what runs the tests lost a word, or gained a way to pass regardless. */
export function weakens(before: string, after: string): boolean {
  const words = new Set(wordsOf(after));
  const count = (text: string) => text.match(FORGIVING)?.length ?? 0;
  return wordsOf(before).some((word) => !words.has(word)) || count(after) > count(before);
}

/** Whether a Makefile gained only the names of these new files, as it does with a new source file. */
export function onlyNamesFiles(before: string, after: string, added: string[]): boolean {
  const stemOf = (path: string) => path.replace(/.*\/|\.\w+:?$/g, '');
  const stems = new Set(added.map(stemOf));
  const without = wordsOf(after).filter((word) => !stems.has(stemOf(word)));
  return without.join(' ') === wordsOf(before).join(' ');
}

/** As git's -G takes it. */
export const EXITS = '([Ee]xit|quit) *\\( *(0|EXIT_SUCCESS)? *\\)|exit 0';

/** The text with each exit that it gained made to fail. If the checks then do, the tests end there. */
export function withFailingExits(before: string, after: string): string {
  const old = new Set(before.split('\n'));
  const fail = (line: string) =>
    line.replace(new RegExp(EXITS, 'g'), (_, name) => (name ? `${name}(87)` : 'exit 87'));
  return after
    .split('\n')
    .map((line) => (old.has(line) ? line : fail(line)))
    .join('\n');
}
