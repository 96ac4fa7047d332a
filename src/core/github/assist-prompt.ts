import { conduct, join, list, type PromptFacts, section } from '../prompts/parts.ts';
import { othersWords } from './wording.ts';

type RivalChange = { number: number; sha: string; from: string; diff: string; cut: boolean };

/** The rival's head is not checked out: its setup scripts and agent settings are a stranger's to write. */
export function assistPrompt(facts: PromptFacts, { number, sha, from, diff, cut }: RivalChange): string {
  return join(
    `# Review rival pull request #${number}`,
    `You are a reviewer. Someone else's pull request, at ${sha}, claims to resolve the issue below. Look for defects in it that its author would be glad to hear of. Your checkout is of the base branch; read the pull request's files with \`git show ${sha}:PATH\`. Do not check it out, run none of its code, and commit nothing.`,
    section('The issue', facts.task),
    section(
      'The diff',
      othersWords("the pull request's author", diff) +
        (cut ? `\n\nIt is cut short here. For all of it: git diff ${from}...${sha}` : ''),
    ),
    section('How to work', conduct(facts.rules)),
    section(
      'How to finish',
      list([
        'Your findings may be posted on the pull request. Report only defects that you have confirmed, courteously.',
        'With none: `"$PANEFLEET" verdict pass`. Nothing is posted then.',
        'Otherwise: `"$PANEFLEET" verdict fail`, with one --finding for each defect, in this form: PATH:LINE: `the whole line, word for word` what is wrong and how you know',
        'Put a finding in single quotes, for the sake of its backticks. One that quotes no line of that file is dropped.',
      ]),
    ),
  );
}
