import { Argument, type Command } from 'commander';
import { badInput } from '../../core/problem.ts';
import { defineReporting, repeated } from '../define.ts';
import type { PlanOptions } from '../import-plan.ts';
import { sendCommand } from '../send-command.ts';
import { once } from '../values.ts';

type Options = PlanOptions & { label?: string[]; watch?: boolean };

export function registerImport(program: Command): void {
  defineReporting(
    program,
    'import',
    "Queues the tasks of a plan, or a repository's open issues as units gh-<number>.",
    [
      'import plan specs/001-uploads/tasks.md --dry-run',
      'import plan TODO.md',
      'import github acme/widgets',
      'import github acme/widgets --label bug --watch',
      'import github 12 15',
      'import github https://github.com/acme/widgets/issues/12',
    ],
  )
    .summary("Queues a plan's tasks, or GitHub issues.")
    .addArgument(new Argument('<source>', 'where the work is').choices(['plan', 'github']))
    .argument(
      '[what...]',
      "plan: its file or folder, or - for stdin. github: OWNER/REPO, or else the remote's; and any issues to take alone, by number or address",
    )
    .option('--dry-run', 'plan: show the graph, and queue nothing')
    .option('--tag <tag>', "plan: this tag of task-master's file", once)
    .option('--label <label>', 'github: only issues with this label (repeatable: with all of them)', repeated)
    .option('--watch', 'github: keep taking new ones, for as long as this run lasts')
    .option('--no-watch', 'github: stop that, and import nothing')
    .action((source: string, what: string[], options: Options) =>
      (source === 'plan' ? fromPlan : fromGithub)(what, options),
    );
}

async function fromPlan([file, another]: string[], options: Options): Promise<void> {
  if (options.label || options.watch !== undefined)
    throw badInput('--label and --watch are for import github.\nLeave them out.');
  if (file === undefined || another !== undefined)
    throw badInput('import plan takes one file or folder.\nFor example: panefleet import plan TODO.md');
  await (await import('../import-plan.ts')).importPlan(file, options);
}

function fromGithub([repository = '', ...issues]: string[], options: Options): Promise<void> {
  if (options.dryRun || options.tag !== undefined)
    throw badInput('--dry-run and --tag are for import plan.\nNothing was imported.');
  return sendCommand(
    { type: 'import', repository, issues, labels: options.label ?? [], watch: options.watch },
    options,
  );
}
