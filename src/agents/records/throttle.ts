import { LIMITED, OVERLOADED } from '../screen/rule.ts';
import { resetTime } from './reset-time.ts';

/** With `limit`, the account's allowance is used up. Without, a try in a moment may well get through. */
export type Throttle = { limit?: true; until?: number };

const USED_UP =
  /(?<!not your )usage limit|(?:hit|reached) your .{0,30}limit|\b(?:\d+-hour|session|daily|weekly|monthly) (?:\w+ )?(?:limit|quota)|quota (?:exceeded|exhausted)|exceeded your (?:current )?quota|out of (?:extra usage|credits)|limit to reset|spend(?:ing)? cap/i;
const BY_THE_MINUTE = /per.?min|\b[TR]PM\b|\bretry in [\d.]+m?s\b|(?:hit|reached) your rate limit/i;
/** A CLI sits out a shorter wait by itself. */
const LONG_WAIT_MS = 5 * 60_000;

/** What kind of throttle a failure is, if it is one. `until` is the time to try again that came with it. */
export function throttleIn(
  failure: { text: string; at: number; until?: number },
  zone?: string,
): Throttle | null {
  const text = failure.text.replace(/\s+/g, ' ');
  const named = resetTime(text, failure.at, zone);
  // The longer an overload lasts, the later a CLI tries again, and that makes no limit of it.
  if (OVERLOADED.test(text) && !/\bresets\b/.test(text)) return {};
  const until = failure.until ?? named;
  const isLong = until !== undefined && until - failure.at > LONG_WAIT_MS;
  const isUsedUp = USED_UP.test(text) && !BY_THE_MINUTE.test(text);
  if (!isUsedUp && !LIMITED.test(text)) return null;
  return isUsedUp || isLong ? { limit: true, ...(until && { until }) } : {};
}
