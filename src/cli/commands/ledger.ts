import { type Command, Option } from 'commander';
import { defineReporting } from '../define.ts';
import { currentFleet, queryRun } from '../fleet.ts';
import { type JsonOption, printLines, show } from '../output.ts';
import { wholeNumber } from '../values.ts';

type TailOptions = JsonOption & { lines: number; follow?: boolean };

export function registerLedger(program: Command): void {
  defineReporting(program, 'tail', "Prints the last lines of the run's ledger.", ['tail', 'tail -f -n 100'])
    .addOption(new Option('-f, --follow', 'go on printing lines as they are written').conflicts('json'))
    .option('-n, --lines <n>', 'how many lines', wholeNumber, 40)
    .action(tail);

  defineReporting(program, 'ledger <file>', 'Parses a ledger. Needs no repository.', [
    'ledger ledgers/sweep.md --json',
  ]).action(async (file: string, options: JsonOption) => {
    const { readLedger } = await import('../../ledger/read.ts');
    const { ledgerText } = await import('../wording/ledger.ts');
    show(options, readLedger(file), ledgerText);
  });
}

async function tail({ lines, follow, json }: TailOptions): Promise<void> {
  const { ledger } = (await queryRun(await currentFleet(), { type: 'status' })).run;
  if (follow) {
    const { followLedger } = await import('../../ledger/follow.ts');
    followLedger(ledger, { last: lines, onLines: printLines });
    return;
  }
  const { lastLines } = await import('../../ledger/last-lines.ts');
  show({ json }, { ledger, lines: lastLines(ledger, lines) }, (found) => found.lines.join('\n'));
}
