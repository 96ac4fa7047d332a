import { type Command, Option } from 'commander';
import type { RawCommand } from '../../core/commands.ts';
import { badInput } from '../../core/problem.ts';
import { TASK_KINDS } from '../../core/roles.ts';
import { command } from '../../protocol/client.ts';
import { defineReporting } from '../define.ts';
import { currentFleet } from '../fleet.ts';
import { MOST_MB, readWords } from '../input.ts';
import type { JsonOption } from '../output.ts';
import { sendCommand, showReply } from '../send-command.ts';
import { needTerminal } from '../terminal.ts';
import { once, text, texts } from '../values.ts';

type TaskOptions = JsonOption & {
  prompt?: string;
  file?: string;
  agent?: string;
  model?: string;
  host?: string;
};
type AddOptions = TaskOptions & {
  mission?: boolean;
  after?: string[];
  criterion?: string[];
  fix?: boolean;
  plan?: boolean;
  research?: boolean;
  from?: string;
};
type DoOptions = AddOptions & { id?: string; attach?: boolean };

export function registerBacklog(program: Command): void {
  const start = defineReporting(
    program,
    'do',
    'Names a unit after its task, adds it and starts its builder. Exits 3 if it is held.',
    [
      'do "Retry a failed upload three times"',
      'do "Move the settings to TOML" --plan --attach',
      'do "Why is the first upload slow?" --research',
    ],
  )
    .summary('Starts a task in one step.')
    .argument('[text]', 'the task; put -- before one that begins with a dash', text);
  withDetails(withFile(start).option('--id <unit>', 'its id (default: from its first words)', once))
    .addOption(new Option('--attach', 'enter its pane').conflicts('json'))
    .action(startTask);

  const add = defineReporting(program, 'add <unit>', 'Queues a unit.', [
    'add retry --prompt "Retry a failed upload three times"',
    'add docs --file task.md --after retry --criterion "The README shows the option"',
    'add theirs --from feature/uploads',
  ]);
  withDetails(
    withTask(add).addOption(
      new Option('--mission', 'take the task from the mission of the same id').conflicts([
        'prompt',
        'file',
        'from',
      ]),
    ),
  ).action(async (unit: string, options: AddOptions) => {
    const isGiven = options.mission || (options.from && (options.prompt ?? options.file) === undefined);
    const prompt = isGiven ? null : await promptOf(options, '--prompt TEXT, --file FILE or --mission');
    await sendCommand({ ...addition(prompt, options), unit }, options);
  });

  const edit = defineReporting(
    program,
    'edit <unit>',
    "Changes a unit's task, which voids its verdicts, or its agent, host or order.",
    ['edit retry --prompt "Retry a failed upload five times"', 'edit docs --agent codex --no-after'],
  );
  withBuilder(withTask(edit))
    .option(
      '--after <unit>',
      'the units that it comes after, in place of those before (repeatable)',
      (value: string, earlier?: string[]) => texts(value, earlier || []),
    )
    .option('--no-after', 'it comes after no other')
    .action(async (unit: string, options: TaskOptions & { after?: string[] | false }) => {
      const { agent, model, host } = options;
      const after = options.after === false ? [] : options.after;
      const keepsTask = (agent || model || host || after) && (options.prompt ?? options.file) === undefined;
      const prompt = keepsTask ? undefined : await promptOf(options, '--prompt TEXT or --file FILE');
      await sendCommand({ type: 'edit', unit, prompt, agent, model, host, after }, options);
    });

  defineReporting(program, 'drop <unit>', 'Withdraws a unit, keeping any work.', ['drop docs']).action(
    (unit: string, options: JsonOption) => sendCommand({ type: 'drop', unit }, options),
  );
}

async function startTask(said: string | undefined, options: DoOptions): Promise<void> {
  if (said !== undefined && options.file !== undefined)
    throw badInput('The task is given twice.\nGive it as text or with --file.');
  if (options.attach) needTerminal('do --attach', 'do');
  const prompt = await promptOf({ ...options, prompt: said }, 'its text in quotes, or --file FILE');
  const reply = await command(await currentFleet(), {
    ...addition(prompt, options),
    unit: options.id,
    dispatch: true,
  });
  showReply(reply, options);
  if (options.attach && reply.status === 0 && reply.units[0])
    await (await import('../attach.ts')).attach(reply.units[0].id);
}

function addition(prompt: string | null, options: AddOptions): Extract<RawCommand, { type: 'add' }> {
  const { agent, model, host, after, criterion: criteria, fix, from } = options;
  return {
    type: 'add',
    prompt,
    agent,
    model,
    host,
    after,
    criteria,
    fix,
    from,
    kind: TASK_KINDS.find((kind) => options[kind]),
  };
}

const withFile = (command: Command): Command =>
  command.option(
    '--file <file>',
    `the task from a UTF-8 file of at most ${MOST_MB} MB, or from stdin with -`,
    once,
  );

const withTask = (command: Command): Command =>
  withFile(command.addOption(new Option('--prompt <text>', 'the task').argParser(once).conflicts('file')));

const withBuilder = (command: Command): Command =>
  command
    .option('--agent <name>', 'who builds it (default: "builder" in panefleet.json)', once)
    .option('--model <model>', "the builder's model, in its CLI's own words", once)
    .option('--host <name>', 'the host that it is pinned to, or "any" (default: where there is room)', once);

const withDetails = (command: Command): Command =>
  withBuilder(command)
    .option('--after <unit>', 'start only once that unit is merged (repeatable)', texts)
    .option('--criterion <text>', 'an acceptance criterion (repeatable)', texts)
    .option('--fix', 'a bug fix: its tests alone must make the checks fail')
    .option('--plan', 'the builder proposes a plan, and waits for your reply')
    .addOption(
      new Option('--research', 'the result is an answer to read, with no commits').conflicts([
        'plan',
        'fix',
        'from',
      ]),
    )
    .option(
      '--from <ref>',
      'begin with the commits of a branch, or of a pull request by number or address',
      once,
    );

async function promptOf({ prompt, file }: TaskOptions, ways: string): Promise<string> {
  if (prompt !== undefined) return prompt;
  if (file === undefined) throw badInput(`No task was given.\nGive it with ${ways}.`);
  return readWords(file, 'task');
}
