import { unitNamer } from '../plans/naming.ts';
import { badInput } from '../problem.ts';
import type { Run } from '../state.ts';
import { oneLine } from '../text.ts';

/** Run and unit ids become parts of branch names and paths. */
export function requireId(kind: 'run' | 'unit' | 'mission', id: string): void {
  if (/^\w[\w.-]{0,63}$/.test(id) && !/\.\.|\.$|\.lock$/.test(id)) return;
  throw badInput(
    `"${oneLine(id, 80)}" cannot be a ${kind} id.\n` +
      'Use at most 64 letters, digits, ".", "_" and "-": no "." or "-" first, no "..", and no "." or ".lock" last.',
  );
}

const FILLERS = new Set(
  'a an and are as at be by for from in is it of on or please so that the this to we when with'.split(' '),
);

/** An id from the first words of a task, or from another id, that no unit has or had. */
export const freeId = (run: Run, words: string): string => numbered(run, idFromWords(words));

export function idFromWords(words: string): string {
  const plain =
    words
      .normalize('NFKD')
      .replace(/\p{M}|['’]/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const stem = plain
    .filter((word) => !FILLERS.has(word))
    .slice(0, 3)
    .join('-')
    .slice(0, 32)
    .replace(/-$/, '');
  return stem || 'task';
}

export const numbered = (run: Run, stem: string): string =>
  unitNamer([...run.units.keys(), ...run.dropped.keys()])(stem);
