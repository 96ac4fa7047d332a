import { patternedBranch } from '../lookup.ts';
import type { Run } from '../state.ts';

/** Turns tasks' ids into ids that no unit has or had, whatever their case, and none twice. */
export function unitNamer(run: Run): (id: string) => string {
  const taken = new Set([...run.units.keys(), ...run.dropped.keys()].map((id) => id.toLowerCase()));
  const counts = new Map<string, number>();
  return (wanted) => {
    const stem = asUnitId(wanted);
    let id = stem;
    let count = counts.get(stem) ?? 1;
    while (taken.has(id.toLowerCase()) || patternedBranch(run, id) === run.base) id = `${stem}-${++count}`;
    counts.set(stem, count);
    taken.add(id.toLowerCase());
    return id;
  };
}

/** The nearest that can be part of a branch's name, with room for a number. */
export const asUnitId = (id: string): string =>
  id
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w.-]+|\.{2,}/g, '-')
    .replace(/^[.-]+/, '')
    .slice(0, 58)
    .replace(/[.-]+$/, '')
    .replace(/\.lock$/, '-lock') || 'task';
