import { cautionsOf } from '../evidence.ts';
import { headOf } from '../lookup.ts';
import type { Unit } from '../state.ts';
import { conduct, criteriaList, fenced, join, list, type PromptFacts, section, settled } from './parts.ts';

/** `judges` are the changes to whatever judges the work. Their diff comes apart from the rest, so that none hides it. */
export type Change = {
  from: string;
  /** The head that had passed review, where the diff is only of what a repair has changed since. */
  since?: { sha: string; base: string };
  judges: string[];
  judgesDiff: string;
  diff: string;
  cut: boolean;
};

const ASKS: Record<string, string> = {
  'Tests changed':
    'These tests of BASE are gone, skipped or no longer pass. Fail the work unless the task itself calls for every one of these changes.',
  Protected: 'It changes these protected files, so a person has to approve it after you.',
  Flaky: 'The checks passed only on a retry. Look at whether this work could be the cause.',
};

/** The reviewer gets the task and the diff, and of the builder's own account only why tests had to change. */
export function reviewerPrompt(unit: Unit, facts: PromptFacts, change: Change): string {
  const sha = headOf(unit);
  const delegated = (unit.head?.claims ?? []).flatMap((claim) =>
    claim.status === 'delegated'
      ? `${claim.id} is delegated to the unit ${claim.to}. Judge only whether that is fair.`
      : [],
  );
  return join(
    `# Review ${unit.id}`,
    `You are a reviewer, in a detached checkout of ${sha}. Judge whether it does the task below, correctly and completely. Do not do the task, and commit nothing. Your instructions follow the diff.`,
    unit.evidence?.checks === 0 && 'This work is unchecked: no check has run on it.',
    change.since &&
      `This work passed review at ${change.since.sha}, and then had to take in a newer BASE. The diff shows only what that repair changed, with each conflict as the markers that it removed. Judge whether both sides are kept and the task is still done. For all of the work: git diff ${change.since.base}...${sha}`,
    ...cautionsOf(unit.evidence).map(([heading, lines]) =>
      section(heading, `${ASKS[heading]}\n\n${list(lines)}`),
    ),
    section('The task that the builder was given', facts.task),
    section('Criteria', criteriaList(unit.task.criteria)),
    section('Delegated', list(delegated)),
    ...settled(unit),
    section(
      'Changes to tests, check scripts or CI files',
      change.judges.length > 0 &&
        `These files decide whether work passes. Make sure that nothing in them was weakened:\n\n${list(change.judges)}\n\n${fenced(change.judgesDiff, 'diff')}`,
    ),
    section(
      change.judges.length > 0 ? 'The rest of the diff' : 'The diff',
      fenced(change.diff, 'diff') +
        (change.cut ? `\n\nIt is cut short here. For all of it: git diff ${change.from} ${sha}` : ''),
    ),
    section('How to work', conduct(facts.rules)),
    section(
      'How to finish',
      list([
        'Read the code, and run what you need to. Fail only for a defect that you have confirmed, not for taste.',
        'A pass is of this very commit. If you had to change anything to make it work, fail it; otherwise undo your changes first.',
        'To pass it: `"$PANEFLEET" verdict pass`.',
        'To fail it: `"$PANEFLEET" verdict fail --finding "FILE:LINE, what is wrong and how you know"`, with one --finding for each defect.',
      ]),
    ),
  );
}
