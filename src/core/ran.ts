import type { Test } from './tests/names.ts';
import { lastWords, oneLine } from './text.ts';

export type CheckResult = {
  outcome: 'passed' | 'failed' | 'cannot-start' | 'timed-out';
  /** As a shell gives it, so 128 + n for a signal; `null` if the command never started or was timed out. */
  exitCode: number | null;
  ms: number;
  log: string;
  /** The log's last lines, safe for a terminal. */
  tail: string;
  /** Why it failed, where the last lines do not say. */
  cause?: string;
};

/** A line of `setup`, `checks` or `teardown`, one of a mission's own commands or a `probe` of ours, and how it went. */
export type Ran = CheckResult & {
  kind: 'setup' | 'probe' | 'check' | 'mission check' | 'teardown';
  command: string;
};

/** One run of setup and checks. `venv` is the user's virtualenv, if the run had to do without it. */
export type Checked = { ran: Ran[]; tests: Test[]; venv?: string };

export const failureIn = (ran: Ran[]): Ran | undefined => ran.find(({ outcome }) => outcome !== 'passed');

/** In one line, with the tests that failed or else the last thing that it printed. */
export function describeFailure(
  { kind, command, outcome, exitCode, tail, cause }: Ran,
  failed: string[] = [],
): string {
  const how = {
    passed: 'passed',
    failed: `failed with status ${exitCode}`,
    'cannot-start': 'cannot start',
    'timed-out': 'timed out at limits.checkMinutes',
  }[outcome];
  const more = failed.length > 3 ? ` and ${failed.length - 3} more` : '';
  const last =
    failed.length > 0
      ? oneLine(failed.slice(0, 3).join(', '), 250) + more
      : oneLine(cause ?? lastWords(tail.trim().split('\n')), 300);
  if (kind === 'probe') return last;
  return `the ${kind} \`${oneLine(command, 120)}\` ${how}${last && `: ${last}`}`;
}
