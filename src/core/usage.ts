import type { Usage } from './records.ts';

export const UNKNOWN_USAGE: Usage = { tokens: null, usd: null };

/** The sum of what is known; unknown only where both are. */
export const addUsage = (a: Usage, b: Usage): Usage => ({
  tokens: plus(a.tokens, b.tokens),
  usd: plus(a.usd, b.usd),
});

export const usageSince = (before: Usage, now: Usage): Usage => ({
  tokens: now.tokens === null ? null : now.tokens - (before.tokens ?? 0),
  usd: now.usd === null ? null : now.usd - (before.usd ?? 0),
});

export const dollars = (usd: number): string => `$${usd.toFixed(2)}`;

/** Rounded, so that sums of cents do not drift from what was reported. */
const plus = (a: number | null, b: number | null): number | null =>
  a === null || b === null ? (a ?? b) : Math.round((a + b) * 1e8) / 1e8;
