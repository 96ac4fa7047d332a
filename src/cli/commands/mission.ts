import { type Command, InvalidArgumentError, Option } from 'commander';
import { define, defineReporting } from '../define.ts';

const actions = () => import('../mission/actions.ts');

export function registerMission(program: Command): void {
  const mission = define(
    program,
    'mission',
    'Keeps one long task resumable. Needs no supervisor and no tmux.',
    ['mission status'],
  );
  const command = (usage: string, description: string, ...examples: string[]): Command =>
    defineReporting(
      mission,
      usage,
      description,
      examples.map((example) => `mission ${example}`),
    );

  command('init', 'Writes missions/TEMPLATE.md, and adds the swe:* scripts to package.json.', 'init').action(
    async (options) => (await actions()).init(options),
  );

  command('new <id>', 'Starts missions/<id>/mission.md from the template.', 'new 007-retry').action(
    async (id, options) => (await actions()).create(id, options),
  );

  command(
    'status [id]',
    "Lists this checkout's missions, or shows one.",
    'status',
    'status 007-retry --json',
  ).action(async (id, options) => (await import('../mission/status.ts')).status(id, options));

  command(
    'start [id]',
    'Pins the contract and begins; with no id, the first queued mission. Needs a clean tree and no other open mission.',
    'start 007-retry',
  ).action(async (id, options) => (await actions()).start(id, options));

  command(
    'checkpoint [id]',
    'Saves what a fresh agent would need to go on.',
    'checkpoint --file /tmp/checkpoint.md',
    'checkpoint 007-retry --file - --blocked',
  )
    .requiredOption('--file <file>', 'the checkpoint, in Markdown; - reads stdin')
    .option('--blocked', 'make the mission BLOCKED until it is resumed')
    .action(async (id, options) => (await actions()).checkpoint(id, options));

  command('verify [id]', "Runs and logs the contract's commands. Exit 1 if one fails.", 'verify')
    .option('--minutes <minutes>', 'the time limit for all the commands together', minutes, 60)
    .action(async (id, options) => (await actions()).verify(id, options));

  command(
    'finish [id]',
    'Ends the mission and writes REPORT.md. Done needs a green verification of this HEAD.',
    'finish --result done',
    'finish 007-retry --result failed --summary "The API has no idempotency keys"',
  )
    .addOption(new Option('--result <result>', 'how it ended').choices(['done', 'failed']).default('done'))
    .option('--summary <text>', 'a few words for the report, or a file that holds them')
    .action(async (id, options) => (await actions()).finish(id, options));

  command(
    'resume [id]',
    'Prints the contract, the latest checkpoint and the git state, and lifts BLOCKED.',
    'resume',
  ).action(async (id, options) => (await actions()).resume(id, options));
}

function minutes(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number above 0.');
}
