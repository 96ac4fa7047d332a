import type { UnitInput } from '../delivery/inputs.ts';
import { headOf } from '../lookup.ts';
import { raiseIncident } from '../rules/incidents.ts';
import { sendBack } from '../rules/routing.ts';
import type { Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { shortSha } from '../text.ts';
import { note } from './note.ts';
import { isJudged } from './standing.ts';

/** From here on the pull request lacks the pinned head, so nothing is merged until the two agree again. */
export function remoteMoved(step: Step, unit: Unit, head: string): void {
  const { pull } = unit.github;
  if (pull?.pushed === head) return;
  note(step, { type: 'github/pushed', unit: unit.id, sha: head });
  // A push of ours may have gone through just before a crash.
  if (unit.head?.sha === head) return;
  note(step, { type: 'github/pushed-by-others', unit: unit.id, sha: head });
  const from = pull ? ` from ${shortSha(pull.pushed)}` : '';
  raiseIncident(step, {
    unit: unit.id,
    cause: 'remote-moved',
    of: head,
    text: `its branch moved on the remote${from} to ${shortSha(head)}, and not by panefleet`,
  });
}

/** Nothing is forced: a builder merges what the remote has. */
export function diverged(step: Step, unit: Unit, { sha, head }: UnitInput<'github/diverged'>): void {
  if (!isJudged(unit) || headOf(unit) !== sha) return;
  step.emit({ type: 'unit/verdicts-voided', unit: unit.id });
  sendBack(step, unit, 'merge', [
    `The branch on the remote has commits that this one lacks.\nRun "git merge ${head}", resolve any conflicts and commit. Do not rebase.`,
  ]);
}
