import { type Command, Option } from 'commander';
import { defineReporting } from '../define.ts';
import type { JsonOption } from '../output.ts';
import { sendCommand } from '../send-command.ts';
import { text } from '../values.ts';

type TransferOptions = JsonOption & { from?: string; into?: string; remote?: boolean; dryRun?: boolean };

export function registerSteps(program: Command): void {
  defineReporting(
    program,
    'triage [unit...]',
    'Has units reproduced or refuted before any code is written. With none named, every queued unit that is not triaged yet.',
    ['triage', 'triage retry'],
  )
    .summary('Has queued units reproduced or refuted first.')
    .action((units: string[], options: JsonOption) => sendCommand({ type: 'triage', units }, options));

  defineReporting(program, 'review <unit>', "Starts a round of review on a unit's verified head.", [
    'review retry',
  ]).action((unit: string, options: JsonOption) => sendCommand({ type: 'review', unit }, options));

  defineReporting(program, 'merge <unit>', 'Merges a reviewed unit into BASE, with checks.', [
    'merge retry',
  ]).action((unit: string, options: JsonOption) => sendCommand({ type: 'merge', unit }, options));

  defineReporting(
    program,
    'sync',
    'Merges the branch that BASE was cut from into BASE, with checks. A conflict goes to a builder.',
    ['sync', 'sync --remote', 'sync --from main --dry-run'],
  )
    .summary('Merges the branch that BASE was cut from into BASE.')
    .option('--from <branch>', 'merge that branch instead', text)
    .addOption(new Option('--into <branch>').argParser(text).conflicts('from').hideHelp())
    .option('--remote', "fetch the branch from its remote, and merge the remote's commits too")
    .option('--dry-run', 'only list the commits that would move')
    .action(({ from, into, remote, dryRun, json }: TransferOptions) =>
      sendCommand({ type: 'sync', from: from ?? into, remote, look: dryRun }, { json }),
    );

  defineReporting(
    program,
    'promote',
    'Merges BASE into the branch that it was cut from, through its checkout if that is clean. A conflict goes to a builder.',
    ['promote', 'promote --into main --dry-run'],
  )
    .summary('Merges BASE into the branch that it was cut from.')
    .option('--into <branch>', 'merge into that branch instead', text)
    .option('--dry-run', 'only list the commits that would move')
    .action(({ into, dryRun, json }: TransferOptions) =>
      sendCommand({ type: 'promote', into, look: dryRun }, { json }),
    );

  defineReporting(program, 'clean', 'Retires worktrees whose work is safe, and says what it kept.', [
    'clean',
  ]).action((options: JsonOption) => sendCommand({ type: 'clean' }, options));
}
