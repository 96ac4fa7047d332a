import { type Command, Option } from 'commander';
import { badInput } from '../../core/problem.ts';
import { defineReporting } from '../define.ts';
import { MOST_MB, readText } from '../input.ts';
import type { JsonOption } from '../output.ts';
import { sendCommand } from '../send-command.ts';
import { text, texts } from '../values.ts';

type TaskOptions = JsonOption & { prompt?: string; file?: string };
type AddOptions = TaskOptions & {
  mission?: boolean;
  agent?: string;
  after?: string[];
  criterion?: string[];
  fix?: boolean;
};

export function registerBacklog(program: Command): void {
  const add = defineReporting(program, 'add <unit>', 'Queues a unit.', [
    'add retry --prompt "Retry a failed upload three times"',
    'add docs --file task.md --after retry --criterion "The README shows the option"',
  ]);
  withTask(add)
    .addOption(
      new Option('--mission', 'take the task from the mission of the same id').conflicts(['prompt', 'file']),
    )
    .option('--agent <name>', 'who builds it (default: "builder" in panefleet.json)', text)
    .option('--after <unit>', 'start only once that unit is merged (repeatable)', texts)
    .option('--criterion <text>', 'an acceptance criterion (repeatable)', texts)
    .option('--fix', 'a bug fix: its tests alone must make the checks fail')
    .action(async (unit: string, options: AddOptions) => {
      const { agent, after, criterion: criteria, fix } = options;
      const prompt = options.mission
        ? null
        : await promptOf(options, '--prompt TEXT, --file FILE or --mission');
      await sendCommand({ type: 'add', unit, prompt, agent, after, criteria, fix }, options);
    });

  const edit = defineReporting(program, 'edit <unit>', "Rewrites a unit's task, which voids its verdicts.", [
    'edit retry --prompt "Retry a failed upload five times"',
  ]);
  withTask(edit).action(async (unit: string, options: TaskOptions) =>
    sendCommand(
      { type: 'edit', unit, prompt: await promptOf(options, '--prompt TEXT or --file FILE') },
      options,
    ),
  );

  defineReporting(program, 'drop <unit>', 'Withdraws a unit, keeping any work.', ['drop docs']).action(
    (unit: string, options: JsonOption) => sendCommand({ type: 'drop', unit }, options),
  );
}

const withTask = (command: Command): Command =>
  command
    .addOption(new Option('--prompt <text>', 'the task').argParser(text).conflicts('file'))
    .option(
      '--file <file>',
      `the task from a UTF-8 file of at most ${MOST_MB} MB, or from stdin with -`,
      text,
    );

async function promptOf({ prompt, file }: TaskOptions, ways: string): Promise<string> {
  if (prompt !== undefined) return prompt;
  if (file === undefined) throw badInput(`No task was given.\nGive it with ${ways}.`);
  const task = await readText(file);
  if (/\S/.test(task)) return task;
  throw badInput(
    `${file === '-' ? 'The standard input' : file} is empty.\nWrite the task in it and try again.`,
  );
}
