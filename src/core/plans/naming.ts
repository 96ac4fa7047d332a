/** Turns tasks' ids into ids that are not `used`, whatever their case, and none twice. */
export function unitNamer(used: string[], isTaken?: (id: string) => boolean): (id: string) => string {
  const taken = new Set(used.map((id) => id.toLowerCase()));
  const counts = new Map<string, number>();
  return (wanted) => {
    const stem = asUnitId(wanted);
    let id = stem;
    let count = counts.get(stem) ?? 1;
    while (taken.has(id.toLowerCase()) || isTaken?.(id)) id = `${stem.slice(0, 56)}-${++count}`;
    counts.set(stem, count);
    taken.add(id.toLowerCase());
    return id;
  };
}

/** The nearest that can be part of a branch's name. */
export const asUnitId = (id: string): string =>
  id
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w.-]+|\.{2,}/g, '-')
    .replace(/^[.-]+/, '')
    .slice(0, 64)
    .replace(/[.-]+$/, '')
    .replace(/\.lock$/, '-lock') || 'task';
