/** Whether each run of the checks passed so far, in order: on the head, whose first run failed, and on the BASE that it stands on. */
export type Runs = {
  head: boolean[];
  base: boolean[];
  /** Only tests that BASE does not have have failed on the head. */
  failsInOwnTests: boolean;
};

type Blame =
  /** It failed, and passed again; so did BASE, or it never failed again. */
  'flaky-base' | 'flaky-once' | 'failed' | 'flaky-head' | 'base-red';

/** Enough that what fails every second or third time shows, whether or not the two share what they count by. */
const BASE_RUNS = 3;
const HEAD_RUNS = 5;

/** What to run next, or whose the failure is. It is the head's only if it comes again after BASE has passed. */
export function blame({ head, base, failsInOwnTests }: Runs): Blame | 'run-head' | 'run-base' {
  if (head.length < 2) return 'run-head';
  if (base.length === 0) return 'run-base';
  const [headPassed, basePassed, baseFailed] = [
    head.includes(true),
    base.includes(true),
    base.includes(false),
  ];

  if (headPassed) {
    if (failsInOwnTests) return 'flaky-head';
    if (baseFailed) return 'flaky-base';
    if (base.length < BASE_RUNS) return 'run-base';
    // Failures before the first pass may all be of one outage.
    if (head.lastIndexOf(false) > head.indexOf(true))
      return base.length > BASE_RUNS ? 'flaky-head' : 'run-base';
    return head.length < HEAD_RUNS ? 'run-head' : 'flaky-once';
  }
  if (!baseFailed) return head.length < 3 ? 'run-head' : 'failed';
  if (!basePassed) return base.length < 2 ? 'run-base' : 'base-red';
  return head.length < HEAD_RUNS ? 'run-head' : 'failed';
}
