import { type Command, Option } from 'commander';
import { failed } from '../../core/problem.ts';
import type { UnitView } from '../../core/view/types.ts';
import { command } from '../../protocol/client.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { define, defineReporting } from '../define.ts';
import { currentFleet, queryRun } from '../fleet.ts';
import { type JsonOption, print, show } from '../output.ts';
import { showReply } from '../send-command.ts';
import { needTerminal } from '../terminal.ts';

export function registerTry(program: Command): void {
  define(
    program,
    'shell <unit> [command...]',
    "Opens your shell in a unit's checkout, or runs a command there.",
    ['shell retry', 'shell retry -- npm test --watch'],
  ).action(async (id: string, words: string[]) => {
    const { openShell } = await import('../../trying/shell.ts');
    process.exitCode = await openShell(...(await find(id)), words);
  });
  define(
    program,
    'open <unit> [files...]',
    "Opens a unit's checkout, or files in it, in $VISUAL or $EDITOR.",
    ['open retry', 'open retry src/retry.ts'],
  ).action(open);
  defineReporting(
    program,
    'dev <unit>',
    "Runs the config's dev command in a unit's checkout, and prints its address.",
    ['dev retry', 'dev retry --stop'],
  )
    .addOption(new Option('--attach', 'go to its pane; Ctrl-q returns').conflicts(['stop', 'json']))
    .option('--stop', 'end it')
    .action(dev);
  defineReporting(program, 'path <unit>', "Prints the folder of a unit's checkout.", ['path retry']).action(
    printPath,
  );
}

async function printPath(id: string, options: JsonOption): Promise<void> {
  const [fleet, unit] = await find(id);
  const { checkoutOf } = await import('../../trying/checkout.ts');
  const shown = checkoutOf(unit);
  if (!unit.host) return show(options, { unit: id, path: shown }, ({ path }) => path);
  const { host, path } = await (await import('../../trying/on-host.ts')).placeOnHost(fleet, id);
  // Whoever takes a bare path would use it on this machine.
  if (!options.json)
    throw failed(`The checkout of ${id} is on ${host}, at ${path}.\nTo go there: panefleet shell ${id}`);
  show(options, { unit: id, host, path }, () => path);
}

async function find(id: string): Promise<[FleetPaths, UnitView]> {
  const fleet = await currentFleet();
  return [fleet, await queryRun(fleet, { type: 'detail', unit: id })];
}

async function open(id: string, files: string[]): Promise<void> {
  const { openEditor } = await import('../../trying/editor.ts');
  const lend = (use: () => Promise<number>): Promise<number> => use();
  print((await openEditor(...(await find(id)), lend, files)) ?? '');
}

async function dev(id: string, options: JsonOption & { attach?: boolean; stop?: boolean }): Promise<void> {
  if (options.attach) needTerminal('--attach', `dev ${id}`);
  const fleet = await currentFleet();
  // With no run, a command would start one.
  await queryRun(fleet, { type: 'status' });
  const reply = await command(fleet, { type: 'dev', unit: id, stop: options.stop });
  showReply(reply, options);
  const { dev: server, host } = reply.units[0] ?? {};
  if (options.attach && server)
    await (await import('../attach.ts')).showPane(fleet, { unit: id, marker: server.marker, host });
}
