import type { Limits } from '../config.ts';
import type { Usage } from '../records.ts';
import type { Attempt, Run } from '../state.ts';
import { dollars, paidUsd } from '../usage.ts';
/** Limits bind what is really paid: dollars, or tokens where their price is not known. */
export const whyBudgetIsSpent = ({ policy: { limits }, usage }: Run): string | null =>
  overspent('the run', usage, limits, 'runUsd', 'runTokens');

export const whyAttemptIsSpent = ({ policy: { limits } }: Run, { role, usage }: Attempt): string | null =>
  overspent(`the ${role}`, usage, limits, 'attemptUsd', 'attemptTokens');

function overspent(
  who: string,
  usage: Usage,
  limits: Limits,
  usd: 'runUsd' | 'attemptUsd',
  tokens: 'runTokens' | 'attemptTokens',
): string | null {
  const { unpriced = 0 } = usage;
  if (paidUsd(usage) >= (limits[usd] ?? Infinity))
    return `${who} has cost ${dollars(paidUsd(usage))}, and limits.${usd} is ${limits[usd]}`;
  if (unpriced < (limits[tokens] ?? Infinity)) return null;
  return `${who} has used ${unpriced} tokens of a model that is not under "prices", and limits.${tokens} is ${limits[tokens]}`;
}
