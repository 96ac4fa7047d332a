import type { Command } from 'commander';
import { defineReporting } from '../define.ts';
import type { JsonOption } from '../output.ts';
import { sendCommand } from '../send-command.ts';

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

  defineReporting(program, 'sync', 'Merges the default branch into BASE, with checks.', ['sync']).action(
    (options: JsonOption) => sendCommand({ type: 'sync' }, options),
  );

  defineReporting(
    program,
    'promote',
    'Merges BASE into the default branch, through its checkout if that is clean.',
    ['promote'],
  )
    .summary('Merges BASE into the default branch.')
    .action((options: JsonOption) => sendCommand({ type: 'promote' }, options));

  defineReporting(program, 'clean', 'Retires worktrees whose work is safe, and says what it kept.', [
    'clean',
  ]).action((options: JsonOption) => sendCommand({ type: 'clean' }, options));
}
