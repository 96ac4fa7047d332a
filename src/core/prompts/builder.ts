import { branchOf } from '../lookup.ts';
import { newsSince } from '../rules/conversations.ts';
import { awaitsGoAhead } from '../rules/questions.ts';
import type { Attempt, Unit } from '../state.ts';
import { conduct, criteriaList, join, list, type PromptFacts, section, settled } from './parts.ts';

/** `packet` says where an earlier builder left the work, and `pullRequest` what the repository asks of one. */
export function builderPrompt(
  unit: Unit,
  attempt: Attempt,
  facts: PromptFacts & {
    packet: string | null;
    protect: string[];
    learned: Unit[];
    pullRequest?: string | null;
  },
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
    section('The answer so far, to which yours is added', unit.research?.text),
    ...facts.learned.map(({ id, research }) => section(`What the research of ${id} found`, research?.text)),
    section(
      'Work that is there',
      unit.task.adopted &&
        `Your branch begins with someone else's commits, up to ${unit.task.adopted}. Build on them, and do not rewrite them.`,
    ),
    toMend(unit),
    section('Earlier attempts', list(earlier.slice(-5).map(ending))),
    facts.packet,
    section('How to work', conduct(facts.rules)),
    section('Plan first', awaitsGoAhead(unit) && PLAN_FIRST),
    section(
      'How to finish',
      unit.task.kind === 'research'
        ? RESEARCH
        : list([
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
            FURTHER,
            "Commit everything under git's configured identity, and leave the tree clean. Do not push, and merge in no branch unless you are told to.",
            criteria.length > 0 ? WITH_MANIFEST : 'Then run `"$PANEFLEET" done --summary "WHAT YOU DID"`.',
            PROPOSAL,
            'If `done` refuses, mend what it names and run it again.',
          ]),
    ),
    unit.task.kind !== 'research' && facts.pullRequest,
  );
}

/** What a builder hears when its conversation goes on. It has the task already. */
export function continuation(unit: Unit, attempt: Attempt, resumed: Attempt): string {
  if (attempt.reopened) return '';
  const news = [...newsSince(unit, resumed), toMend(unit)].filter(Boolean);
  const { criteria, kind } = unit.task;
  const report =
    kind === 'research'
      ? 'give what you add to your answer with `"$PANEFLEET" done --answer -`'
      : `commit and run \`"$PANEFLEET" done\` as you were told${criteria.length > 0 ? `, with a manifest for these criteria:\n\n${criteriaList(criteria)}` : ''}`;
  return join(
    ...(news.length > 0 ? news : ['You were interrupted. Go on where you left off.']),
    `(From panefleet: your pane was closed and opened again, so nothing that you had started still runs. ${resumed.end?.kind === 'reported' ? 'Your last report was received, even if it shows as cut off. ' : ''}${awaitsGoAhead(unit) ? 'No plan is agreed yet. ' : ''}When you have finished, or if nothing has to change, ${report})`,
  );
}

const toMend = ({ findings }: Unit): string | null =>
  section(
    'What to mend',
    findings.length > 0 && `The work on this branch came back. Mend each of these:\n\n${list(findings)}`,
  );

const PROPOSAL =
  'Add `--title "ONE LINE" --description "WHAT AND WHY"` to `done`, in the style of this repository\'s `git log`. They are for people who read its history, and cover the whole unit; after a repair, give them again only if they have changed.';

const FURTHER =
  'If you find work that is no part of this task, leave it undone. You may propose it to a person, and go on: `"$PANEFLEET" propose-units --file -` reads {"tasks": [{"id": "…", "title": "…", "description": "…", "criteria": [], "after": []}]} from standard input.';

const PLAN_FIRST =
  'Change nothing yet. Read what you need, then propose your plan: `"$PANEFLEET" plan --file -` reads Markdown from standard input, waits, and prints the answer. If it is cut off, run it again with the same plan. Build only after that answer.';

const RESEARCH =
  'This is research: the result is an answer for a person to read, and no commit. Try what you like in the worktree, and leave it as you found it. Then run `"$PANEFLEET" done --answer -`, which reads your whole answer in Markdown from standard input.';

const WITH_MANIFEST = `Then write manifest.json, which stays uncommitted, with an entry for every criterion:
{"criteria": [{"id": "C1", "status": "met", "evidence": "how you know"}]}
A criterion that belongs to another unit which has not started is {"id": "C2", "status": "delegated", "to": "UNIT"}.
Then run \`"$PANEFLEET" done --manifest manifest.json --summary "WHAT YOU DID"\`.`;

const ending = ({ n, end }: Attempt): string =>
  `Attempt ${n}: ${end?.why}${end?.kind === 'parked' ? ` (${end.park.why})` : ''}`;
