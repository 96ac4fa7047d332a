/** Settings and records belong to other programs, so any part of one may be missing or of another type. */
export type Table = Record<string, unknown>;

export const valueAt = (value: unknown, ...path: string[]): unknown =>
  path.reduce((inner, key) => (isTable(inner) ? inner[key] : undefined), value);

export function tableAt(value: unknown, ...path: string[]): Table {
  const found = valueAt(value, ...path);
  return isTable(found) ? found : {};
}

export function listAt(value: unknown, ...path: string[]): unknown[] {
  const found = valueAt(value, ...path);
  return Array.isArray(found) ? found : [];
}

export const textsAt = (value: unknown, ...path: string[]): string[] =>
  listAt(value, ...path).filter((item) => typeof item === 'string');

export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === 'string' ? found : undefined;
}

export function amountAt(value: unknown, ...path: string[]): number | null {
  const found = valueAt(value, ...path);
  return typeof found === 'number' && Number.isFinite(found) && found >= 0 ? found : null;
}

/** Text that is no JSON object, such as half of one, reads as empty. */
export function parseTable(text: string): Table {
  try {
    return tableAt(JSON.parse(text));
  } catch {
    return {};
  }
}

const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
