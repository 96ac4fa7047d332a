import type { Usage, UsageLimit } from './records.ts';
import { clockTime } from './text.ts';

export const UNKNOWN_USAGE: Usage = { tokens: null, usd: null };

/** The sum of what is known; unknown only where both are. */
export const addUsage = (a: Usage, b: Usage): Usage => combine(a, b, (x, y) => x + y);

export const usageSince = (before: Usage, now: Usage): Usage => combine(now, before, (x, y) => x - y);

/** Usage is a running total, so one that comes late or twice never lowers it. */
export function mostUsage(a: Usage, b: Usage): Usage {
  const most = combine(a, b, Math.max);
  // Tokens that had no price may have got one since.
  if (b.usd !== null && !b.unpriced) delete most.unpriced;
  return most;
}

/** The dollars that somebody is billed for. */
export const paidUsd = ({ usd, notional = 0 }: Usage): number => round((usd ?? 0) - notional);

export const dollars = (usd: number): string => `$${usd.toFixed(2)}`;

/** `$1.20`, `$9.00 notional`, or both with a plus; `null` if no dollars are known. */
export function describeCost(usage: Usage): string | null {
  const { usd, notional } = usage;
  if (usd === null || !notional) return usd === null ? null : dollars(usd);
  return `${paidUsd(usage) > 0 ? `${dollars(paidUsd(usage))} + ` : ''}${dollars(notional)} notional`;
}

export const describeLimit = ({
  account,
  until,
  guessed,
}: Pick<UsageLimit, 'account' | 'until' | 'guessed'>): string =>
  `${account} is at its usage limit${guessed ? ', and is tried again at' : ' until'} ${clockTime(until)}`;

function combine(a: Usage, b: Usage, of: (a: number, b: number) => number): Usage {
  const known = (x: number | null, y: number | null) =>
    x === null || y === null ? (x ?? y) : round(of(x, y));
  const usage: Usage = { tokens: known(a.tokens, b.tokens), usd: known(a.usd, b.usd) };
  for (const part of ['notional', 'unpriced'] as const) {
    const amount = known(a[part] ?? 0, b[part] ?? 0);
    if (amount) usage[part] = amount;
  }
  return usage;
}

/** So that sums of cents do not drift from what was reported. */
const round = (amount: number): number => Math.round(amount * 1e8) / 1e8;
