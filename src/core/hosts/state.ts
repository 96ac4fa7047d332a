import type { Leftover, Link } from './events.ts';

/** `since` is on the waking clock, and says when it came up or was last up. */
export type LinkState = Link & { since: number; overdue: boolean };

export type AwayLink = Exclude<LinkState, { state: 'up' }>;

export type Hosts = {
  /** By host, also of those that the config no longer has. */
  links: Map<string, LinkState>;
  /** By id. One is `stuck` while its host answers and it still cannot be cleared away. */
  leftovers: Map<string, Leftover & { stuck: boolean }>;
};

export const newHosts = (): Hosts => ({ links: new Map(), leftovers: new Map() });
