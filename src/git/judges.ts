import { join } from 'node:path';
import type { Config } from '../core/config.ts';
import {
  isRunnerSetting,
  type Judge,
  judgeOf,
  type Part,
  partOf,
  programsIn,
  scriptsRun,
  wordsOf,
} from '../core/tests/judges.ts';
import type { Test } from '../core/tests/names.ts';
import { type Change, exists, fileAt } from './diff.ts';
import { matcher } from './globs.ts';
import { textsOf } from './trees.ts';

/** A change to something that judges the work. `before` and `after` are the text of all of it that does. */
export type Judging = {
  change: Change;
  judge: Judge;
  before: string;
  after: string;
  /** Where that is only a part of the file: the whole of it, with that part as it was. */
  restored?: string;
};

const CODE = /\.([cm]?[jt]sx?|py|go|rs|rb|sh)$/;

/** Which of a head's changes since `from` are to its tests, those that a runner has `named` too, to what runs them, and to CI. */
export async function judgingChanges(
  root: string,
  from: string,
  changes: Change[],
  config: Config,
  named: Test[] = [],
): Promise<Judging[]> {
  const lines = [...config.setup, ...config.checks];
  const inFolder = (path: string): string => join(config.folder ?? '', path);
  const usesScripts = lines.some((line) => /\b(npm|pnpm|yarn|bun|node)\b/.test(line));
  const scripts = usesScripts
    ? scriptsRun((await fileAt(root, from, inFolder('package.json'))) ?? '', lines)
    : {};
  const called = [...programsIn([...lines, ...Object.values(scripts)])];
  const programs = new Set([...called, ...(config.folder ? called.map(inFolder) : [])]);
  const mentioned = new Set(lines.flatMap(wordsOf).map(inFolder));
  const [matches, run] = [matcher(config.testFiles), new Set(named.map(({ file }) => file))];
  const isTest = (path: string) => matches(path) || run.has(path);

  const candidates = changes.flatMap((change) => {
    const whole = judgeOf(change.path, isTest, programs) ?? (mentioned.has(change.path) ? 'other' : null);
    const hasPart = exists(change.before) && exists(change) && (whole === null || whole === 'other');
    const part = hasPart ? partOf(change.path, lines) : undefined;
    return whole || part ? { change, whole, part } : [];
  });
  const needsText = candidates.filter(
    ({ change, whole, part }) =>
      part || (whole !== 'other' && (exists(change.before) || CODE.test(change.path))),
  );
  const text = await textsOf(
    root,
    needsText.flatMap(({ change }) => [change.before, change]),
  );

  const ofPart = (change: Change, part: Part): Judging | null => {
    const [base, head] = [text(change.before), text(change)];
    const [before, after] = [part.of(base), part.of(head)];
    return before === after
      ? null
      : { change, judge: part.judge, before, after, restored: part.restore(head, base) };
  };
  return candidates.flatMap(({ change, whole, part }): Judging | [] => {
    // A new script judges nothing until something that is there already runs it.
    const isIdle = whole === 'runner' && !exists(change.before) && !isRunnerSetting(change.path);
    const judge = isIdle ? 'other' : whole;
    return (
      (part && ofPart(change, part)) ??
      (judge ? { change, judge, before: text(change.before), after: text(change) } : [])
    );
  });
}
