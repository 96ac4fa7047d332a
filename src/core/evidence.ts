import type { Evidence } from './records.ts';
import { counted } from './text.ts';

export const standingWord = ({ checks }: Evidence): string => (checks > 0 ? 'verified' : 'unchecked');

/** What the checks showed of a head, in the same words wherever a person reads it. */
export const checkFacts = ({ checks, flaky, redFirst }: Evidence): string[] => [
  checks > 0
    ? `${counted(checks, 'check')} passed${flaky ? ' on the retry (flaky)' : ''}`
    : 'no checks configured',
  ...(redFirst === null ? [] : [`negative control failed as it should, ${redFirst ? '' : 'not '}red-first`]),
];
