import type { UnitInput } from '../delivery/inputs.ts';
import { modeOf } from '../delivery/modes.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { note } from './note.ts';
import { isJudged, isPublished } from './standing.ts';

export const awaitsOurReview = ({ reviewedSha, head }: Unit): boolean => reviewedSha !== head?.sha;

/**
 * Whether its pull request has to be made a draft (`true`), made ready (`false`), or left. Each change of our own
 * review acts once, so what a person does in between stands. Upstream is only ever shown reviewed heads.
 */
export function draftDue(run: Run, unit: Unit): boolean | null {
  const { pull } = unit.github;
  if (modeOf(run).guest || pull?.state !== 'open') return null;
  const { draft = false } = pull;
  if (awaitsOurReview(unit)) return draft === true ? null : true;
  return draft !== false && isJudged(unit) && isPublished(unit) ? false : null;
}

export function draftSet(step: Step, unit: Unit, { draft, changed }: UnitInput<'github/draft-set'>): void {
  note(step, { type: 'github/draft-set', unit: unit.id, draft });
  if (!changed) return;
  const now = draft ? 'a draft again, until it has passed review' : 'marked ready for review';
  step.log(unit.id, `#${unit.github.pull?.number} is ${now}`);
}
