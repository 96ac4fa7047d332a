import { sendBack } from '../rules/routing.ts';
import { pinOf } from '../rules/task.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';

const MOST_NAMED = 20;

/** Others landed first, which spends nothing. To come back again for the same BASE is a failure of the repair. */
export function loseRace(step: Step, unit: Unit, files: string[]): void {
  const { run } = step;
  const { id, reviewedSha: sha, rounds: round, task } = unit;
  if (!run.queue.line.has(id)) step.emit({ type: 'queue/joined', unit: id });
  const before = run.queue.line.get(id)?.race;
  const reviewed = sha ? { sha, task: pinOf(task), round } : (before?.reviewed ?? null);
  step.emit({ type: 'queue/race-lost', unit: id, race: { onto: run.baseSha, files, reviewed } });
  step.emit({ type: 'unit/merge-owed', unit: id, sha: run.baseSha });
  sendBack(step, unit, before?.onto === run.baseSha ? 'merge' : 'race', [findingOf(run, files)]);
}

/** A repair is made on BASE as it stands when its builder starts, which by then has all that the unit gave way to. */
export function beginRepair(step: Step, unit: Unit): void {
  const { run } = step;
  const race = run.queue.line.get(unit.id)?.race;
  if (!race || unit.owesMerge !== race.onto || race.onto === run.baseSha) return;
  const { clashes } = run.queue.line.get(unit.id) ?? {};
  const files = clashes?.onto === run.baseSha && clashes.base.length > 0 ? clashes.base : race.files;
  const outdated = findingOf(run, race.files, race.onto);
  const findings = [findingOf(run, files), ...unit.findings.filter((finding) => finding !== outdated)];
  step.emit({ type: 'queue/race-lost', unit: unit.id, race: { ...race, onto: run.baseSha, files } });
  step.emit({ type: 'unit/merge-owed', unit: unit.id, sha: run.baseSha });
  step.emit({ type: 'unit/findings-set', unit: unit.id, findings });
}

/** The head that passed review before the unit went back for a conflict, if no review or edit has come since. */
export function reviewedBeforeRepair(run: Run, unit: Unit): string | null {
  const reviewed = run.queue.line.get(unit.id)?.race?.reviewed;
  if (reviewed?.round !== unit.rounds || reviewed.task !== pinOf(unit.task)) return null;
  // A reviewer who has joined since has seen none of it.
  const earlier = unit.verdicts.filter(({ round }) => round === reviewed.round);
  const isKnown = (_: string, seat: number) => earlier.some((verdict) => (verdict.seat ?? seat) === seat);
  return unit.seats.every(isKnown) ? reviewed.sha : null;
}

/** Without files it is GitHub that objects. */
export const findingOf = (run: Run, files: string[], onto = run.baseSha): string =>
  files.length > 0
    ? conflictWith(run, onto, files) + mergeAdvice(run, onto)
    : `The pull request conflicts with ${run.base}, or must be up to date with it.\nRun "git merge ${onto}", resolve any conflicts and commit. Do not rebase.`;

export const conflictWith = ({ base }: Run, onto: string, files: string[]): string =>
  `it conflicts with ${base} at ${shortSha(onto)} in ${someFiles(files)}`;

export const mergeAdvice = ({ base }: Run, sha: string): string =>
  `\nRun \`git merge ${sha}\` to bring in ${base}, mend the result, and commit it. Do not rebase.`;

export const someFiles = (names: string[]): string =>
  names.slice(0, MOST_NAMED).join(', ') +
  (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '');
