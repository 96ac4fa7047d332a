import type { Command } from 'commander';
import { badInput } from '../../core/problem.ts';
import type { ShownActivity } from '../../core/words.ts';
import { defineReporting } from '../define.ts';
import { currentFleet, livePaneOf } from '../fleet.ts';
import { readText } from '../input.ts';
import { type JsonOption, show } from '../output.ts';
import { text } from '../values.ts';

type Options = JsonOption & { agent?: string; screen?: string; title?: string };
type Explanation = { activity: ShownActivity; reason: string };

export function registerExplain(program: Command): void {
  defineReporting(
    program,
    'explain [unit]',
    "Says which activity a unit's pane or a saved screen shows, and by which rule.",
    ['explain retry', 'explain --agent claude --screen screen.txt --json'],
  )
    .summary('Says which activity a pane shows, and by which rule.')
    .option('--agent <name>', 'whose rules read the saved screen', text)
    .option('--screen <file>', 'a saved screen, or - for stdin', text)
    .option('--title <text>', "the pane's title that went with it")
    .action(async (unit: string | undefined, options: Options) => {
      const { activity, reason } = await explain(unit, options);
      show(options, { activity, reason }, () => `${activity}: ${reason}`);
    });
}

async function explain(unit: string | undefined, { agent, screen, title }: Options): Promise<Explanation> {
  if (unit !== undefined && (agent ?? screen ?? title) === undefined)
    return livePaneOf(await currentFleet(), unit);
  if (unit === undefined && agent && screen) return explainScreen(agent, await readText(screen), title ?? '');
  throw badInput(
    'explain takes either a unit, or --agent and --screen.\nFor its usage: panefleet explain --help',
  );
}

async function explainScreen(name: string, screen: string, title: string): Promise<Explanation> {
  const { baseConfig, readConfig } = await import('../../config/read.ts');
  const { resolveAgent } = await import('../../agents/resolve.ts');
  const { readScreen } = await import('../../agents/screen/read.ts');
  // The built-in agents need no repository.
  const fleet = await currentFleet().catch(() => null);
  return readScreen(resolveAgent(name, fleet ? readConfig(fleet.home) : baseConfig()), {
    text: screen,
    title,
  });
}
