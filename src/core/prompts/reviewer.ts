import { headOf } from '../lookup.ts';
import type { Unit } from '../state.ts';
import { conduct, criteriaList, fenced, join, list, type PromptFacts, section, settled } from './parts.ts';

export type Change = { from: string; files: string[]; diff: string; cut: boolean };

const JUDGES_THE_WORK =
  /^\.(ci|circleci|buildkite|husky|github\/(workflows|actions))\/|(^|\/)(\.gitlab-ci\.yml|\.travis\.yml|Jenkinsfile|azure-pipelines\.yml|package\.json|[Mm]akefile|justfile|pyproject\.toml|tox\.ini|pytest\.ini|conftest\.py|biome\.jsonc?|tsconfig\.json|panefleet\.json|(vitest|jest|playwright|eslint)\.config\.\w+)$/;

/** The reviewer gets the task and the diff, and not the builder's own account of them. */
export function reviewerPrompt(unit: Unit, facts: PromptFacts, change: Change): string {
  const sha = headOf(unit);
  const delegated = (unit.head?.claims ?? []).flatMap((claim) =>
    claim.status === 'delegated'
      ? `${claim.id} is delegated to the unit ${claim.to}. Judge only whether that is fair.`
      : [],
  );
  const judging = checkFiles(change.files, [...facts.checks, ...unit.task.verification]);
  return join(
    `# Review ${unit.id}`,
    `You are a reviewer, in a detached checkout of ${sha}. Judge whether it does the task below, correctly and completely. Do not do the task, and commit nothing. Your instructions follow the diff.`,
    section('The task that the builder was given', facts.task),
    section('Criteria', criteriaList(unit.task.criteria)),
    section('Delegated', list(delegated)),
    ...settled(unit),
    section(
      'Changes to check scripts or CI files',
      judging.length > 0 &&
        `These files decide whether work passes. Make sure that nothing in them was weakened:\n\n${list(judging)}`,
    ),
    section(
      'The diff',
      fenced(change.diff, 'diff') +
        (change.cut ? `\n\nIt is cut short here. For all of it: git diff ${change.from}...${sha}` : ''),
    ),
    section('How to work', conduct(facts.rules)),
    section(
      'How to finish',
      list([
        'Read the code, and run what you need to. Fail only for a defect that you have confirmed, not for taste.',
        'To pass it: `"$PANEFLEET" verdict pass`.',
        'To fail it: `"$PANEFLEET" verdict fail --finding "FILE:LINE, what is wrong and how you know"`, with one --finding for each defect.',
      ]),
    ),
  );
}

function checkFiles(files: string[], checks: string[]): string[] {
  const named = new Set(
    checks.flatMap((line) => line.split(/[\s"';&|()=]+/)).map((word) => word.replace(/^\.\//, '')),
  );
  return files.filter((file) => named.has(file) || JUDGES_THE_WORK.test(file));
}
