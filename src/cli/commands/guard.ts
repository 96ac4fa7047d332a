import type { Command } from 'commander';
import { defineReporting } from '../define.ts';
import { type JsonOption, print, printJson, warn } from '../output.ts';

type Options = JsonOption & { command: string };

export function registerGuard(program: Command): void {
  defineReporting(
    program,
    'guard',
    "Gives the command guard's ruling on a shell line: exits 0, or 3 with the reason. Runs nothing.",
    ['guard --command "git push --force"'],
  )
    .summary("Gives the command guard's ruling on a shell line.")
    .option('--cwd <dir>', 'makes no difference to the ruling')
    .option('--branch <name>', 'nor does this')
    .requiredOption('--command <text>', 'the shell line')
    .action(guard);
}

async function guard({ command, json }: Options): Promise<void> {
  const { judgeCommand } = await import('../../worker/guard/judge.ts');
  const ruling = judgeCommand(command);
  if (json) printJson(ruling);
  if (!ruling.allowed) {
    warn(ruling.why);
    process.exitCode = 3;
  } else if (!json) print('Allowed.');
}
