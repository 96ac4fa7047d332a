import type { Command } from 'commander';
import { defineReporting } from '../define.ts';
import { currentFleet, queryRun } from '../fleet.ts';
import { type JsonOption, show } from '../output.ts';

export function registerReport(program: Command): void {
  defineReporting(
    program,
    'report',
    "Prints the run's report in Markdown: every unit's end, its evidence and its cost.",
    ['report', 'report --json'],
  )
    .summary("Prints the run's report in Markdown.")
    .action(async (options: JsonOption) => {
      const report = await queryRun(await currentFleet(), { type: 'report' });
      const { reportMarkdown } = await import('../wording/report.ts');
      show(options, report, () => reportMarkdown(report, Date.now()));
    });
}
