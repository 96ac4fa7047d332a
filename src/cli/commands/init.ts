import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { CommandOf } from '../../core/commands.ts';

import { defineReporting } from '../define.ts';
import { currentFleet, queryRun } from '../fleet.ts';
import type { JsonOption } from '../output.ts';
import { print } from '../output.ts';
import { sendCommand } from '../send-command.ts';
import { canAsk, saysYes } from '../terminal.ts';
import { text, wholeNumber } from '../values.ts';

type Options = Omit<CommandOf<'init'>, 'type'> & JsonOption & { writeChecks?: boolean };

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
    .option(
      '--write-checks',
      "write the project's own install and test commands to panefleet.json, without asking",
    )
    .action(async ({ json, ledger, writeChecks, ...rest }: Options) => {
      await sendCommand({ type: 'init', ...rest, ledger: ledger && resolve(ledger) }, { json });
      if (!process.exitCode && (writeChecks || !json)) await offerChecks({ json, writeChecks });
    });
}

async function offerChecks(options: Pick<Options, 'json' | 'writeChecks'>): Promise<void> {
  const fleet = await currentFleet();
  const { run } = await queryRun(fleet, { type: 'status' });
  if (!run.checks || run.configChange) return;
  const { readConfig } = await import('../../config/read.ts');
  const saved = readConfig(fleet.home);
  if (saved.checks) return;
  if (!options.writeChecks && !canAsk(options))
    return print('To keep them as they are, write them to panefleet.json; init --write-checks does that.');
  if (!options.writeChecks && !(await saysYes('Write them to panefleet.json?'))) return;
  const { writeLines } = await import('../../config/write.ts');
  const { linesAt } = await import('../../git/project.ts');
  const found = await linesAt(fleet.home, run.baseSha, true);
  writeLines(fleet.home, { ...found, setup: saved.setup ? [] : found.setup });
  if (!options.json) print('They are in panefleet.json now.');
}
