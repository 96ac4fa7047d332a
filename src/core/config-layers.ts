import { isTable } from './config-change.ts';

/** A config as its file says it, with no defaults filled in. */
export type Layer = Record<string, unknown>;

/** The texts of a repository's config file and of its user's. */
export type Sources = { own: string; user: string };

/** What a repository adds to these must not take away what its user has listed for all. */
const ADDED_UP = ['allow', 'passEnv', 'protect', 'sandbox', 'mcp'];

/** A repository's config over its user's. A table is merged by its keys, and any other value is replaced. */
export function overlay(user: Layer, own: Layer): Layer {
  const merged = { ...user, ...own };
  for (const [key, under] of Object.entries(user)) {
    const over = own[key];
    const join = ADDED_UP.includes(key) ? added : (_: unknown, later: unknown) => later;
    if (isTable(under) && isTable(over))
      merged[key] = {
        ...under,
        ...Object.fromEntries(Object.entries(over).map(([name, value]) => [name, join(under[name], value)])),
      };
    // A sandbox that is only switched on keeps what its user hides.
    else if (key === 'sandbox' && isTable(under) && over === true) merged[key] = under;
    else if (over !== undefined) merged[key] = join(under, over);
  }
  return merged;
}

// The repository's come first, so that a fault in one is found at its place in that file.
const added = (under: unknown, over: unknown): unknown =>
  Array.isArray(under) && Array.isArray(over)
    ? [...over, ...under.filter((entry) => !over.includes(entry))]
    : over;
