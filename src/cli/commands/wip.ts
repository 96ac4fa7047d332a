import type { Command } from 'commander';
import { command } from '../../protocol/client.ts';
import { defineReporting } from '../define.ts';
import { currentFleet, queryRun } from '../fleet.ts';
import { type JsonOption, show } from '../output.ts';
import { showReply } from '../send-command.ts';
import { wholeNumber } from '../values.ts';
import { gauges } from '../wording/figures.ts';

type Options = JsonOption & { builders?: number; reviewers?: number };

export function registerWip(program: Command): void {
  defineReporting(program, 'wip', 'Shows the cap, or rewrites it in the ledger header.', [
    'wip',
    'wip --builders 4 --reviewers 2',
  ])
    .option('--builders <n>', 'how many builders may be live at once', wholeNumber)
    .option('--reviewers <n>', 'how many reviewers, triagers and planners may be live at once', wholeNumber)
    .action(wip);
}

async function wip({ builders, reviewers, json }: Options): Promise<void> {
  const fleet = await currentFleet();
  if (builders !== undefined || reviewers !== undefined) {
    const reply = await command(fleet, { type: 'wip', builders, reviewers });
    // Under --json a script gets the cap in one shape, whether it changed it or not.
    if (!json || reply.status !== 0) return showReply(reply, { json });
  }
  show({ json }, (await queryRun(fleet, { type: 'status' })).wip, gauges);
}
