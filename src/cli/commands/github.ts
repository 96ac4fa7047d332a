import type { Command } from 'commander';
import { plainText } from '../../core/text.ts';
import { defineReporting } from '../define.ts';
import { currentFleet, queryRun } from '../fleet.ts';
import { type JsonOption, show } from '../output.ts';
import { sendCommand } from '../send-command.ts';
import { text } from '../values.ts';

export function registerGithub(program: Command): void {
  defineReporting(program, 'freeze', 'Holds new pull requests. Building and reviews go on.', [
    'freeze',
  ]).action((options: JsonOption) => sendCommand({ type: 'freeze', on: true }, options));

  defineReporting(program, 'unfreeze', 'Lets new pull requests be opened again.', ['unfreeze']).action(
    (options: JsonOption) => sendCommand({ type: 'freeze', on: false }, options),
  );

  defineReporting(program, 'drafts', 'Shows, word for word, what waits for your yes to be posted.', [
    'drafts',
  ]).action(showDrafts);

  defineReporting(program, 'post <unit>', "Says yes to a unit's drafts, and posts them.", [
    'post gh-12',
    'post gh-12 --discard',
  ])
    .option('--draft <key>', 'only this draft, by the key that drafts shows', text)
    .option('--discard', 'say no instead')
    .action((unit: string, options: JsonOption & { draft?: string; discard?: boolean }) =>
      sendCommand({ type: 'post', unit, yes: !options.discard, key: options.draft }, options),
    );

  defineReporting(
    program,
    'ask-issue <unit>',
    "Posts a parked unit's question on its issue, and reads the replies.",
    ['ask-issue gh-12', 'ask-issue gh-12 --text "Should an empty list be an error?"'],
  )
    .option('--text <text>', 'your own words for the question', text)
    .action((unit: string, options: JsonOption & { text?: string }) =>
      sendCommand({ type: 'ask-issue', unit, text: options.text }, options),
    );

  defineReporting(
    program,
    'alternative <unit>',
    'Directs a unit to open its pull request beside a rival one.',
    ['alternative gh-12 --why "The maintainer asked for a smaller change"'],
  )
    .requiredOption('--why <text>', 'the reason, for the ledger and the pull request', text)
    .action((unit: string, options: JsonOption & { why: string }) =>
      sendCommand({ type: 'alternative', unit, why: options.why }, options),
    );

  defineReporting(
    program,
    'assist <unit>',
    'Has the rival pull request of a covered issue reviewed, for an assist comment.',
    ['assist gh-12'],
  ).action((unit: string, options: JsonOption) => sendCommand({ type: 'assist', unit }, options));

  defineReporting(
    program,
    'follow-up <unit>',
    "Lets strangers' review threads on a unit's pull request through to a builder.",
    ['follow-up gh-12'],
  ).action((unit: string, options: JsonOption) => sendCommand({ type: 'follow-up', unit }, options));
}

async function showDrafts(options: JsonOption): Promise<void> {
  const { units } = await queryRun(await currentFleet(), { type: 'status' });
  const drafts = units.flatMap(({ id, github }) => github.drafts.map((draft) => ({ unit: id, ...draft })));
  const worded = drafts.map(({ unit, key, what, text: words }) =>
    [
      `${unit}: ${what}`,
      plainText(words).replace(/^/gm, '  | '),
      `To post it: panefleet post ${unit} --draft ${key}`,
    ].join('\n'),
  );
  show(options, drafts, () => worded.join('\n\n') || 'No draft is waiting.');
}
