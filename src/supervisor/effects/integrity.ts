import { describeFailure } from '../../core/ran.ts';
import type { Unit } from '../../core/state.ts';
import {
  droppedByText,
  EXITS,
  onlyAddsTests,
  onlyNamesFiles,
  weakens,
  withFailingExits,
} from '../../core/tests/edits.ts';
import { failedIn, lostTests, namesAny, type Test, titleOf } from '../../core/tests/names.ts';
import { oneLine } from '../../core/text.ts';
import { type Change, changedFiles, type Entry, exists } from '../../git/diff.ts';
import { matcher } from '../../git/globs.ts';
import { type Judging, judgingChanges } from '../../git/judges.ts';
import { someOf } from '../../git/naming.ts';
import { commitWith, filesOf, textsOf } from '../../git/trees.ts';
import type { Job } from '../context.ts';
import { knownTests, remember, runOnce, type Subject } from './check-run.ts';
import { runOnBase } from './checks.ts';

/** A head whose checks have passed, with the tests that they named. */
type Passed = { unit: Unit; sha: string; standsOn: string; files: Change[]; tests: Test[] };

/** The tests of BASE that a head drops, skips or fails, a line for each. */
export async function testChanges(job: Job, passed: Passed): Promise<string[]> {
  const { unit, standsOn, files, tests } = passed;
  const all = await judgingChanges(job.paths.root, standsOn, files, job.settings.config(), tests);
  const judging = all.filter(({ judge }) => judge !== 'other');
  const added = files.flatMap(({ path, before }) => (exists(before) ? [] : path));
  const changed = judging.filter((each) => !isAddition(each) && !onlyListsAdded(each, added));
  const subject = { unit, name: `${unit.id}+tests`, projectOnly: true };
  const before = await testsOfBase(job, passed, subject, changed.length > 0);

  let lost = lostTests(before, tests);
  if (lost.length > 0 && !unit.head?.testsChanged) {
    // Before anyone is blamed: a test's name may hold the time, and one may skip itself while a service is down.
    const now = await runOnBase(job, standsOn, subject);
    const ofBaseToo = new Set(now.failure ? [] : lostTests(before, now.tests).map(describeLoss));
    lost = lost.filter((each) => !ofBaseToo.has(describeLoss(each)));
  }
  const originals = originalsOf(judging, changed);
  return [
    ...lost.map(describeLoss),
    ...unnamed(judging, before),
    ...(changed.length > 0 ? await failuresOfOriginals(job, passed, originals, changed) : []),
    ...(await earlyExits(job, passed, originals, before)),
  ].map((line) => oneLine(line, 400));
}

export const describeLoss = ({ test, fate }: ReturnType<typeof lostTests>[number]): string =>
  `${fate}: ${titleOf(test)}`;

type Written = Entry & { text?: string };

/**
 * What puts BASE's tests, and what runs them, in place of the head's. Tests that it added may need its own, and stay
 * out, unless a Makefile that stays the head's names them.
 */
function originalsOf(judging: Judging[], changed: Judging[]): Written[] {
  const keepsRunner = judging.some((each) => each.judge === 'runner' && !changed.includes(each));
  return (keepsRunner ? changed : judging).map(({ change, restored }) =>
    restored === undefined ? change.before : { ...change, text: restored },
  );
}

const isAddition = ({ change, judge, before, after }: Judging): boolean =>
  judge === 'test' &&
  (!exists(change.before) || !before || (exists(change) && before !== after && onlyAddsTests(before, after)));

const onlyListsAdded = ({ change, judge, before, after }: Judging, added: string[]): boolean =>
  judge === 'runner' &&
  before !== '' &&
  exists(change) &&
  added.length > 0 &&
  onlyNamesFiles(before, after, added);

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

async function failuresOfOriginals(
  job: Job,
  { unit, sha }: Passed,
  originals: Written[],
  changed: Judging[],
): Promise<string[]> {
  const commit = await commitWith(job.paths, sha, originals, {
    message: "A head under BASE's tests",
    keepAs: 'tests',
  });
  const subject = { sha: commit, unit, name: `${unit.id}+tests`, label: "BASE's tests: ", projectOnly: true };
  let outcome = await runOnce(job, subject);
  if (outcome.failure?.outcome === 'failed' && !unit.head?.testsChanged)
    outcome = await runOnce(job, subject);
  if (!outcome.failure) return [];
  const failing = failedIn(outcome.tests).map(titleOf);
  const whole = `${someOf(changed.map(({ change }) => change.path))} (${describeFailure(outcome.failure)})`;
  return (failing.length > 0 ? failing : [whole]).map((what) => `fails as BASE has it: ${what}`);
}

/** Where no runner names the tests of a file, its text has to tell. */
function unnamed(judging: Judging[], named: Test[]): string[] {
  const texts = judging
    .filter(({ judge, before }) => judge === 'test' && !(before && namesAny(named, before)))
    .map((each) => ({ ...each, path: each.change.path }));
  const weakened = judging.filter(
    ({ judge, before, after }) =>
      judge === 'runner' && before && named.length === 0 && weakens(before, after),
  );
  return [
    ...droppedByText(texts),
    ...weakened.map(({ change }) => `runs the tests in another way: ${change.path}`),
  ];
}

/** An exit in the code ends the tests with a pass. If making it fail makes BASE's tests fail, they reach it. */
async function earlyExits(
  job: Job,
  { unit, sha, standsOn }: Passed,
  originals: Written[],
  named: Test[],
): Promise<string[]> {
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
    .filter((entry) => entry.text !== text(entry) && !entry.path.endsWith('.md'));
  if (entries.length === 0) return [];
  // Where tests were changed on purpose, BASE's fail anyway.
  const withoutAdded = originals.filter((entry) => !exists(entry));
  const commit = await commitWith(paths, sha, [...withoutAdded, ...entries], {
    message: 'A head whose new exits fail',
    keepAs: 'tests',
  });
  const label = 'new exits made to fail: ';
  const { failure, tests } = await runOnce(job, {
    sha: commit,
    unit,
    name: `${unit.id}+tests`,
    label,
    projectOnly: true,
  });
  // A test that fails by name, while the others go on, only started a program that exits.
  const isInChild =
    failedIn(tests).some(({ name }) => name) && !lostTests(named, tests).some(({ fate }) => fate === 'gone');
  const files = someOf(entries.map(({ path }) => path));
  return failure && !isInChild
    ? [`the tests run into a new exit with status 0, which may end them early: ${files}`]
    : [];
}
