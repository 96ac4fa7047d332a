import { branchOf } from '../lookup.ts';
import type { Attempt, Unit } from '../state.ts';
import { conduct, criteriaList, join, list, type PromptFacts, section, settled } from './parts.ts';

/** `packet` says where an earlier builder left the work. */
export function builderPrompt(
  unit: Unit,
  attempt: Attempt,
  facts: PromptFacts & { packet: string | null; protect: string[] },
): string {
  const { criteria, fix, verification } = unit.task;
  const earlier = unit.attempts.filter(({ role, n }) => role === 'builder' && n < attempt.n);
  const checks = [...facts.checks, ...verification];
  return join(
    `# Build ${unit.id}`,
    `You are the builder of this unit, alone in your own git worktree, on the branch ${branchOf(unit)}. Your instructions follow the task.`,
    section('The task', facts.task),
    section('Criteria', criteriaList(criteria)),
    ...settled(unit),
    section(
      'What to mend',
      unit.findings.length > 0 &&
        `The work on this branch came back. Mend each of these:\n\n${list(unit.findings)}`,
    ),
    section('Earlier attempts', list(earlier.slice(-5).map(ending))),
    facts.packet,
    section('How to work', conduct(facts.rules)),
    section(
      'How to finish',
      list([
        ...(fix
          ? [
              'This is a fix. First commit a test that fails for the bug, then commit the fix. Your test changes alone must make the checks fail.',
            ]
          : []),
        ...(checks.length > 0
          ? [
              `These must pass in a fresh checkout of your last commit: ${checks.map((line) => `\`${line}\``).join(', ')}.`,
              'The tests that are there now are run on your work too, as they are now. Add tests freely. If the task calls for removing, renaming, skipping or changing one, add `--tests-changed "WHY"` to `done`; without that the work comes back.',
            ]
          : []),
        ...(facts.protect.length > 0
          ? [`A change to these waits for a person's approval: ${facts.protect.join(', ')}.`]
          : []),
        'On long work, save your state now and then: `"$PANEFLEET" checkpoint --file -` reads Markdown from standard input. Give it the headings CURRENT STATE, PROVEN FACTS, OPEN PROBLEMS and NEXT EXACT ACTION.',
        "Commit everything under git's configured identity, and leave the tree clean. Do not push, and merge in no branch unless you are told to.",
        criteria.length > 0 ? WITH_MANIFEST : 'Then run `"$PANEFLEET" done --summary "WHAT YOU DID"`.',
        'If `done` refuses, mend what it names and run it again.',
      ]),
    ),
  );
}

const WITH_MANIFEST = `Then write manifest.json, which stays uncommitted, with an entry for every criterion:
{"criteria": [{"id": "C1", "status": "met", "evidence": "how you know"}]}
A criterion that belongs to another unit which has not started is {"id": "C2", "status": "delegated", "to": "UNIT"}.
Then run \`"$PANEFLEET" done --manifest manifest.json --summary "WHAT YOU DID"\`.`;

const ending = ({ n, end }: Attempt): string =>
  `Attempt ${n}: ${end?.why}${end?.kind === 'parked' ? ` (${end.park.why})` : ''}`;
