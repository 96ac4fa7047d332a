import { describeFailure } from '../../core/ran.ts';
import type { Unit } from '../../core/state.ts';
import { droppedByText, EXITS, onlyAddsTests, weakens, withFailingExits } from '../../core/tests/edits.ts';
import { lostTests, type Test, titleOf } from '../../core/tests/names.ts';
import { oneLine } from '../../core/text.ts';
import { type Change, changedFiles, exists } from '../../git/diff.ts';
import { matcher } from '../../git/globs.ts';
import { type Judging, judgingChanges } from '../../git/judges.ts';
import { someOf } from '../../git/naming.ts';
import { commitWith, filesOf, textsOf, treeOf } from '../../git/trees.ts';
import { storedTests } from '../../storage/tests.ts';
import type { Job } from '../context.ts';
import { remember, runOnBase, runOnce, type Subject } from './checks.ts';

/** A head whose checks have passed, with the tests that they named. */
type Passed = { unit: Unit; sha: string; standsOn: string; files: Change[]; tests: Test[] };

/** The tests of BASE that a head drops, skips or fails, a line for each. */
export async function testChanges(job: Job, passed: Passed): Promise<string[]> {
  const { unit, standsOn, files, tests } = passed;
  const judging = (await judgingChanges(job.paths.root, standsOn, files, job.settings.config())).filter(
    ({ judge }) => judge !== 'other',
  );
  const changed = judging.filter((each) => !isAddition(each));
  const subject = { unit, name: `${unit.id}+tests`, projectOnly: true };
  const before = await testsOfBase(job, passed, subject, changed.length > 0);

  const lost = lostTests(before, tests);
  const named =
    before.length > 0
      ? lost.map(({ test, fate }) => `${fate}: ${titleOf(test)}`)
      : await unnamed(job, passed, judging);
  const found = [
    ...named,
    ...(changed.length > 0 ? await failuresOfOriginals(job, passed, judging, before) : []),
  ];
  if (found.length === 0 || unit.head?.testsChanged) return found;

  // Before anyone is blamed: a test's name may hold the time, and one may skip itself while a service is down.
  const now = await runOnBase(job, standsOn, subject);
  const stale = new Set(lostTests(before, now.tests).map(({ test }) => titleOf(test)));
  return found.filter((line) => !stale.has(line.slice(line.indexOf(': ') + 2)));
}

const isAddition = ({ change, judge, before, after }: Judging): boolean =>
  judge === 'test' &&
  (!exists(change.before) || !before || (exists(change) && before !== after && onlyAddsTests(before, after)));

/** Each merge's own check names them, so only a BASE that came from elsewhere has to be run for this. */
async function testsOfBase(
  job: Job,
  { standsOn, tests }: Passed,
  subject: Omit<Subject, 'sha'>,
  isSuspect: boolean,
): Promise<Test[]> {
  const known = await knownTests(job, standsOn);
  if (known) return known;
  const isTest = matcher(job.settings.config().testFiles);
  const hasTests =
    isSuspect || tests.length > 0 || (await filesOf(job.paths.root, standsOn)).some((path) => isTest(path));
  if (hasTests) return (await runOnBase(job, standsOn, subject)).tests;
  await remember(job, standsOn, []);
  return [];
}

const knownTests = async ({ paths, store }: Job, sha: string): Promise<Test[] | undefined> =>
  storedTests(paths, store.run, await treeOf(paths.root, sha));

/** Runs the head's code under BASE's tests and what runs them. Tests that it added may need its own, and stay out. */
async function failuresOfOriginals(
  job: Job,
  passed: Passed,
  judging: Judging[],
  before: Test[],
): Promise<string[]> {
  const { unit, sha, tests } = passed;
  const entries = judging.map(({ change, restored }) =>
    restored === undefined ? change.before : { ...change, text: restored },
  );
  const commit = await commitWith(job.paths, sha, entries, {
    message: "A head under BASE's tests",
    keepAs: 'tests',
  });
  const subject = { sha: commit, unit, name: `${unit.id}+tests`, label: "BASE's tests: ", projectOnly: true };
  let outcome = await runOnce(job, subject);
  if (outcome.failure?.outcome === 'failed' && !unit.head?.testsChanged)
    outcome = await runOnce(job, subject);
  if (!outcome.failure) return [];

  const lost = lostTests(before, outcome.tests);
  const failing = lost.filter(({ fate }) => fate === 'failed');
  if (failing.length > 0) return failing.map(({ test }) => `fails as BASE has it: ${titleOf(test)}`);
  // A unit may mend a test that BASE itself fails.
  const isNews =
    before.length > 0 && tests.length > 0
      ? lost.length > 0 || !before.some(({ result }) => result === 'failed')
      : true;
  const files = someOf(judging.filter((each) => !isAddition(each)).map(({ change }) => change.path));
  return isNews ? [`fails as BASE has it: ${files} (${describeFailure(outcome.failure)})`] : [];
}

/** Where the runner names no tests, their text has to tell. */
async function unnamed(job: Job, passed: Passed, judging: Judging[]): Promise<string[]> {
  const texts = judging
    .filter(({ judge }) => judge === 'test')
    .map((each) => ({ ...each, path: each.change.path }));
  const weakened = judging.filter(
    ({ judge, before, after }) => judge === 'runner' && isScript(before, after),
  );
  return [
    ...droppedByText(texts),
    ...weakened.map(({ change }) => `runs the tests in another way: ${change.path}`),
    ...(await earlyExits(job, passed)),
  ].map((line) => oneLine(line, 300));
}

const isScript = (before: string, after: string): boolean => before !== '' && weakens(before, after);

/** An exit in the code ends the tests with a pass. If making it fail makes the checks fail, they reach it. */
async function earlyExits(job: Job, { unit, sha, standsOn }: Passed): Promise<string[]> {
  const { paths, settings } = job;
  const isTest = matcher(settings.config().testFiles);
  const changes = (await changedFiles(paths.root, standsOn, sha, EXITS)).filter(
    (change) => exists(change) && !isTest(change.path),
  );
  const text = await textsOf(
    paths.root,
    changes.flatMap((change) => [change.before, change]),
  );
  const entries = changes
    .map((change) => ({ ...change, text: withFailingExits(text(change.before), text(change)) }))
    .filter((entry) => entry.text !== text(entry));
  if (entries.length === 0) return [];
  const commit = await commitWith(paths, sha, entries, {
    message: 'A head whose new exits fail',
    keepAs: 'tests',
  });
  const { failure } = await runOnce(job, {
    sha: commit,
    unit,
    name: `${unit.id}+tests`,
    label: 'new exits made to fail: ',
    projectOnly: true,
  });
  return failure
    ? [`the tests reach a new exit with status 0: ${someOf(entries.map(({ path }) => path))}`]
    : [];
}

/** The tests that BASE gained since a head was verified, and that do not pass once it is merged. */
export async function hiddenByMerge(
  job: Job,
  standsOn: string,
  onto: string,
  merged: Test[],
): Promise<string[]> {
  const [old = [], now = []] = await Promise.all([knownTests(job, standsOn), knownTests(job, onto)]);
  const gained = lostTests(now, old).map(({ test }) => test);
  return lostTests(gained, merged).map(({ test, fate }) => `${fate}: ${titleOf(test)}`);
}
