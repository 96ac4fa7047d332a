import { type Command, Option } from 'commander';
import { badInput } from '../../core/problem.ts';
import { isAbout } from '../../core/view/about.ts';
import type { FleetView } from '../../core/view/types.ts';
import { query } from '../../protocol/client.ts';
import { sightAll } from '../all-fleets.ts';
import { defineReporting } from '../define.ts';
import { currentFleet, NO_RUN, queryRun } from '../fleet.ts';
import { type JsonOption, print, printJson } from '../output.ts';
import { printAllJson, printStatusJson } from '../status-json.ts';
import { printStatusLine } from '../status-line.ts';

type Options = JsonOption & { all?: boolean; line?: boolean };

export function registerStatus(program: Command): void {
  defineReporting(program, 'status [unit]', 'Shows the fleet and what needs you, or one unit in detail.', [
    'status',
    'status retry',
    'status --json',
    'status --all --line',
  ])
    .option('--all', 'every fleet of yours, from any folder')
    .addOption(new Option('--line', 'one short line, for a tmux status bar').conflicts('json'))
    .action((unit: string | undefined, options: Options) => {
      if (unit !== undefined && (options.all || options.line))
        throw badInput(
          '--all and --line take no unit.\nFor one of another repository: panefleet -C DIR status UNIT',
        );
      if (options.line) return printStatusLine(options.all === true);
      return unit === undefined
        ? (options.all ? allStatus : fleetStatus)(options)
        : unitStatus(unit, options);
    });
}

async function allStatus({ json }: JsonOption): Promise<void> {
  if (json) return printAllJson();
  const { fleetsText } = await import('../wording/fleets.ts');
  print(fleetsText(await sightAll(), Date.now(), process.stdout.columns));
}

async function fleetStatus({ json }: JsonOption): Promise<void> {
  if (json) return printStatusJson();
  const view = await query(await currentFleet(), { type: 'status' });
  if (!view) return print(NO_RUN);
  const { fleetText } = await import('../wording/fleet.ts');
  print(fleetText(view, Date.now(), process.stdout.columns));
}

async function unitStatus(unit: string, { json }: JsonOption): Promise<void> {
  const fleet = await currentFleet();
  const [detail, whole] = await Promise.all([
    queryRun(fleet, { type: 'detail', unit }),
    queryRun(fleet, { type: 'status' }),
  ]);
  const view: FleetView = {
    ...whole,
    units: [detail],
    panes: whole.panes.filter((pane) => pane.unit === unit),
    attention: whole.attention.filter((item) => isAbout(item, unit)),
  };
  if (json) return printJson(view);
  const { unitText } = await import('../wording/unit.ts');
  print(unitText(detail, view, Date.now()));
}
