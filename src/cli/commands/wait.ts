import { type Command, Option } from 'commander';
import { badInput } from '../../core/problem.ts';
import { UNIT_STATES, type UnitState } from '../../core/unit/states.ts';
import { defineReporting } from '../define.ts';
import { currentFleet } from '../fleet.ts';
import { type JsonOption, show, warn } from '../output.ts';
import { seconds, texts } from '../values.ts';
import { waitForAny } from '../waiting/any.ts';
import { waitForUnit } from '../waiting/unit.ts';
import { attentionLines } from '../wording/attention.ts';

type Options = JsonOption & { for?: UnitState; any?: boolean; except?: string[]; timeout?: number };

export function registerWait(program: Command): void {
  defineReporting(
    program,
    'wait [unit]',
    'Waits until a unit reaches a state, or is past it on the usual way. Exits 1 at the time-out, or at once if the unit is merged, parked or dropped without it. With no --timeout it also exits 1 when the unit is stopped or rejected, and waits for a person. With --any it waits until anything needs attention, and exits 3 if the run is over.',
    ['wait retry --for built --timeout 600', 'wait --any --json'],
  )
    .summary('Waits until a unit reaches a state, or anything needs attention.')
    .addOption(new Option('--for <state>', 'the state').choices(UNIT_STATES))
    .addOption(new Option('--any', 'wait for anything that needs attention').conflicts('for'))
    .addOption(
      new Option('--except <key>', 'with --any, not for the item with this key in --json (repeatable)')
        .argParser(texts)
        .conflicts('for'),
    )
    .option('--timeout <seconds>', 'give up after this long (default: never)', seconds)
    .action(wait);
}

async function wait(unit: string | undefined, options: Options): Promise<void> {
  const { for: wanted, any, except = [], timeout } = options;
  if (any && unit === undefined) {
    const needs = await waitForAny(await currentFleet(), except, timeout);
    return show(options, { attention: needs.attention }, () => attentionLines(needs).join('\n'));
  }
  if (unit === undefined || wanted === undefined)
    throw badInput(
      'wait takes either a unit and --for STATE, or --any.\nFor its usage: panefleet wait --help',
    );
  // Not performance.timeOrigin, whose module takes half a millisecond to load.
  const began = Date.now() - process.uptime() * 1000;
  const wish = { unit, wanted, began, tell: warn };
  show(options, await waitForUnit(await currentFleet(), wish, { seconds: timeout }), ({ state }) =>
    state === wanted ? `${unit} is ${state}.` : `${unit} was ${wanted}, and is now ${state}.`,
  );
}
