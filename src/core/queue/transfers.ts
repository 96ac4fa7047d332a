import { modeOf } from '../delivery/modes.ts';
import { badInput, refused } from '../problem.ts';
import type { Transfer } from '../records.ts';
import { hasIncident } from '../rules/incidents.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { isFinished } from '../unit/states.ts';
import { whyMergesWait } from './order.ts';

// The two ways between BASE and the branch that it was cut from. Only a person moves that branch.

/** A head to merge into BASE, and the name that it goes by. */
export type Incoming = { branch: string; sha: string };

/** `null` where BASE was cut from no branch. A journal of the first format does not say, and means the default one. */
export const targetOf = ({
  cutFrom,
  defaultBranch,
}: Pick<Run, 'cutFrom' | 'defaultBranch'>): string | null =>
  cutFrom === undefined ? defaultBranch : cutFrom;

export function targetFor(run: Run, named: string | undefined, option: string): string {
  const branch = named ?? targetOf(run);
  if (branch !== null) return branch;
  throw badInput(
    `${run.base} was cut from ${shortSha(run.forkPoint)}, and from no branch.\nName one with ${option}.`,
  );
}

/** The unit that is resolving a conflict between the two, if one is. */
export const resolverOf = (run: Run): Unit | undefined =>
  [...run.units.values()].find((unit) => unit.task.merges && !unit.mergeCommit && !isFinished(unit));

export function askSync(step: Step, { sha, branch }: Incoming): void {
  requireOwnBase(step.run);
  if (step.run.sync) return;
  const held = whyMergesWait(step.run);
  if (held) throw refused(`Nothing can be merged: ${held}.`);
  step.emit({ type: 'sync-asked', sha, branch });
}

export function askPromotion(step: Step, into: string, by: string): void {
  const { run } = step;
  requireOwnBase(run);
  if (hasIncident(run, 'base-moved')) throw refused(`Nothing was promoted: ${whyMergesWait(run)}`);
  if (!run.promotion) step.emit({ type: 'promotion-asked', sha: run.baseSha, by, into });
}

export function promoted(step: Step, { seq, result }: { seq: number; result: Transfer }): void {
  const { promotion } = step.run;
  if (promotion?.seq !== seq) return;
  step.emit({ type: 'promotion-ended', result });
  if (result.kind === 'done') step.log(null, `promoted by ${promotion.by}: ${result.text}`);
}

/** The next supervisor must not move a person's branch when they have long gone on to something else. */
export function dropPromotion(step: Step, why: string): void {
  const { promotion } = step.run;
  if (promotion) promoted(step, { seq: promotion.seq, result: { kind: 'failed', text: why } });
}

export function requireOwnBase(run: Run): void {
  if (modeOf(run).ownsBase) return;
  throw refused(
    `Under ${run.delivery} delivery BASE is the remote's ${run.base}, so there is nothing to sync or promote.`,
  );
}
