import type { Evidence } from './records.ts';
import { testChangeLines } from './tests/account.ts';
import { counted } from './text.ts';

export const standingWord = ({ checks }: Evidence): string => (checks > 0 ? 'verified' : 'unchecked');

/** What the checks showed of a head, in the same words wherever a person reads it. */
export const checkFacts = ({ checks, flaky, redFirst, tests, protected: kept }: Evidence): string[] => [
  checks > 0
    ? `${counted(checks, 'check')} passed${flaky ? ' on the retry (flaky)' : ''}`
    : 'no checks configured',
  ...(redFirst === null ? [] : [`negative control failed as it should, ${redFirst ? '' : 'not '}red-first`]),
  ...(tests ? ['tests of BASE changed'] : []),
  ...(kept ? [counted(kept.length, 'protected file')] : []),
];

/** What whoever judges a head has to see before anything else, each under its heading. */
export const cautionsOf = (evidence: Evidence | null): [heading: string, lines: string[]][] =>
  (
    [
      ['Tests changed', evidence?.tests ? testChangeLines(evidence.tests) : []],
      ['Protected', evidence?.protected ?? []],
      ['Flaky', evidence?.flake ? [evidence.flake] : []],
    ] satisfies [string, string[]][]
  ).filter(([, lines]) => lines.length > 0);
