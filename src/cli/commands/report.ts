import type { Command } from 'commander';
import { lastLooked } from '../../storage/looked.ts';
import { defineReporting } from '../define.ts';
import { currentFleet, queryRun } from '../fleet.ts';
import { type JsonOption, show } from '../output.ts';

export function registerReport(program: Command): void {
  defineReporting(
    program,
    'report',
    "Prints the run's report in Markdown: what has happened since you last looked at the dashboard, then every unit's end, its evidence and its cost.",
    ['report', 'report --json'],
  )
    .summary("Prints the run's report in Markdown.")
    .action(async (options: JsonOption) => {
      const fleet = await currentFleet();
      const whole = await queryRun(fleet, { type: 'report' });
      const since = lastLooked(fleet.run(whole.run.id)) ?? 0;
      const report = { ...whole, digest: await queryRun(fleet, { type: 'digest', since }) };
      const { reportMarkdown } = await import('../wording/report.ts');
      show(options, report, () => reportMarkdown(report, Date.now()));
    });
}
