import { oneLine } from '../text.ts';

/** One test as its runner reported it. A file that is run as a whole has no `name`. */
export type Test = { file: string; name: string; result: 'passed' | 'failed' | 'skipped' };

export const titleOf = ({ file, name }: Test): string =>
  oneLine([file, name].filter(Boolean).join(' › '), 300);

export const failedIn = (tests: Test[]): Test[] => tests.filter(({ result }) => result === 'failed');

/** The tests that ran `before` and do not pass `after`, and what became of each. One may move to another file, or go on failing. */
export function lostTests(
  before: Test[],
  after: Test[],
): { test: Test; fate: 'gone' | 'skipped' | 'failed' }[] {
  const passed = (tests: Test[]) => tests.filter(({ result }) => result === 'passed');
  const failing = new Set(failedIn(after).map(titleOf));
  const wanted = [...passed(before), ...failedIn(before).filter((test) => !failing.has(titleOf(test)))];
  const [left, spare] = unmatched(wanted, passed(after), ({ file, name }) => `${file}\0${name}`);
  const [lost] = unmatched(left, spare, ({ file, name }) => name || file);
  const files = new Set(passed(after).map(({ file }) => file));
  const fates = new Map(
    after.flatMap((test) => (test.result === 'passed' ? [] : [[titleOf(test), test.result]])),
  );
  return lost
    .filter(({ file, name }) => name || !files.has(file))
    .map((test) => ({ test, fate: fates.get(titleOf(test)) ?? 'gone' }));
}

/** What is left of each list once tests are paired off. Two of one name need two. */
function unmatched(ours: Test[], theirs: Test[], keyOf: (test: Test) => string): [Test[], Test[]] {
  const open = new Map<string, Test[]>();
  for (const test of theirs) if (!open.get(keyOf(test))?.push(test)) open.set(keyOf(test), [test]);
  const left = ours.filter((test) => !open.get(keyOf(test))?.pop());
  return [left, [...open.values()].flat()];
}

/** Whether the runner speaks for the tests in this text: it has named one of them. */
export const namesAny = (tests: Test[], text: string): boolean =>
  tests.some(
    ({ name }) =>
      name &&
      text.includes(
        name
          .split(/ › |::/)
          .at(-1)
          ?.replace(/\[.*/, '') || name,
      ),
  );
