import { resolve } from 'node:path';
import type { Command } from 'commander';
import { defineReporting } from '../define.ts';
import { type JsonOption, print, printJson, warn } from '../output.ts';
import { text } from '../values.ts';

type Options = JsonOption & { cwd: string; command: string };

export function registerGuard(program: Command): void {
  defineReporting(
    program,
    'guard',
    "Gives the command guard's ruling on a shell line: exits 0, or 3 with the reason. Runs nothing.",
    ['guard --cwd /srv/shop --command "git push --force"'],
  )
    .summary("Gives the command guard's ruling on a shell line.")
    .requiredOption('--cwd <dir>', "the worker's working copy, which need not exist", text)
    .requiredOption('--command <text>', 'the shell line')
    .action(guard);
}

async function guard({ cwd, command, json }: Options): Promise<void> {
  const { judgeCommand } = await import('../../worker/guard/judge.ts');
  const checkout = resolve(cwd);
  const ruling = judgeCommand({ command, cwd: checkout, checkout, env: process.env });
  if (json) printJson(ruling);
  if (!ruling.allowed) {
    warn(ruling.why);
    process.exitCode = 3;
  } else if (!json) print('Allowed.');
}
