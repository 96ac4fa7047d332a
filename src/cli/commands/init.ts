import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { CommandOf } from '../../core/commands.ts';
import { defineReporting } from '../define.ts';
import type { JsonOption } from '../output.ts';
import { sendCommand } from '../send-command.ts';
import { text, wholeNumber } from '../values.ts';

type Options = Omit<CommandOf<'init'>, 'type'> & JsonOption;

export function registerInit(program: Command): void {
  defineReporting(
    program,
    'init',
    'Starts a run, or adopts the header of an existing ledger. Unfinished units and parks carry over.',
    ['init --run sweep --builders 4', 'init --ledger ledgers/sweep.md'],
  )
    .summary('Starts a run.')
    .option('--run <id>', 'the name of the run', text)
    .option('--builders <n>', 'how many builders may be live at once (default: 3)', wholeNumber)
    .option('--reviewers <n>', 'how many reviewers may be live at once (default: 1)', wholeNumber)
    .option('--base <branch>', 'the branch that units start from and merge into', text)
    .option('--from <ref>', "where a new BASE starts (default: the checkout's HEAD)", text)
    .option('--ledger <file>', 'the ledger to write, or to adopt if it exists', text)
    .action(({ json, ledger, ...rest }: Options) =>
      sendCommand({ type: 'init', ...rest, ledger: ledger && resolve(ledger) }, { json }),
    );
}
