import { type Command, Option } from 'commander';
import { failed } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import { UNIT_STATES, type UnitState } from '../../core/unit/states.ts';
import { isAbout } from '../../core/view/about.ts';
import type { FleetView, UnitView } from '../../core/view/types.ts';
import { defineReporting } from '../define.ts';
import { currentFleet, queryRun } from '../fleet.ts';
import { type JsonOption, show, warn } from '../output.ts';
import { hasReached, whyNever } from '../reached.ts';
import { seconds } from '../values.ts';
import { attentionLines } from '../wording/attention.ts';

type Options = JsonOption & { for: UnitState; timeout?: number };

/** A longer delay overflows Node's timers, which then fire at once. */
const LONGEST_MS = 2 ** 31 - 1;

export function registerWait(program: Command): void {
  defineReporting(
    program,
    'wait <unit>',
    'Waits until a unit reaches a state, or is past it on the usual way. Exits 1 at the time-out, or at once if the unit is merged, parked or dropped without it. With no --timeout it also exits 1 when the unit is stopped or rejected, and waits for a person.',
    ['wait retry --for built --timeout 600'],
  )
    .summary('Waits until a unit reaches a state.')
    .addOption(new Option('--for <state>', 'the state').choices(UNIT_STATES).makeOptionMandatory())
    .option('--timeout <seconds>', 'give up after this long (default: never)', seconds)
    .action(wait);
}

async function wait(id: string, options: Options): Promise<void> {
  const fleet = await currentFleet();
  let latest: UnitView = await queryRun(fleet, { type: 'detail', unit: id });
  let judged: number | undefined;

  async function judge(unit: UnitView | undefined): Promise<boolean> {
    if (!unit) throw failed(`${id} was dropped, so it will not be ${options.for}.`);
    const moved = unit.since !== judged;
    judged = unit.since;
    latest = unit;
    if (hasReached(unit, options.for)) return true;
    // Under autopilot a unit leaves `rejected` or `stopped` in the step that brought it there.
    const entered = moved && (await queryRun(fleet, { type: 'detail', unit: id })).entered[options.for];
    if (entered && entered >= performance.timeOrigin) return true;
    const never = whyNever(unit, options.for);
    if (never) throw failed(never);
    return false;
  }

  if (!(await judge(latest))) {
    const { followUntil } = await import('../follow.ts');
    const limit =
      options.timeout === undefined
        ? undefined
        : AbortSignal.timeout(Math.min(Math.ceil(options.timeout * 1000), LONGEST_MS));
    let told = '';
    const judgeView = async ({ units, attention, run }: FleetView) => {
      if (await judge(units.find((unit) => unit.id === id))) return true;
      const held = attention.find((item) => isAbout(item, id));
      const limited = run.limits.length > 0 && latest.note?.includes('usage limit') && latest.note;
      const waitsFor = held
        ? attentionLines({ attention: [held], units }).join('\n')
        : limited
          ? `${id}: ${limited}`
          : '';
      if (waitsFor && waitsFor !== told && held?.kind !== 'stopped')
        warn(`Waiting, and ${held ? 'it needs you' : 'it goes on by itself'}. ${waitsFor}`);
      told = waitsFor;
      // Nothing else would end the wait of a script whose builder has died.
      if (!limit && latest.awaitsBase && run.baseRed === 'lasting')
        throw failed(
          `${id} waits for BASE to pass the checks, which it does not.\nTo see why: panefleet status`,
        );
      const need = !limit && attention.find((item) => isAbout(item, id) && item.kind === 'stopped');
      if (!need) return false;
      throw failed(
        `${id} is ${latest.state}, so it will not be ${options.for} by itself: ${need.text}\nFor a fresh ${latest.kind === 'goal' ? 'planner' : 'builder'}: panefleet respawn ${id}`,
      );
    };
    await followUntil(fleet, judgeView, limit).catch((error: unknown) => {
      if (error !== limit?.reason) throw error;
      const note = latest.note ? ` (${oneLine(latest.note)})` : '';
      throw failed(
        `${id} is not ${options.for} after ${options.timeout} s: it is ${latest.state}${note}.\nTo see why: panefleet status ${id}`,
      );
    });
  }
  show(options, latest, ({ state }) =>
    state === options.for ? `${id} is ${state}.` : `${id} was ${options.for}, and is now ${state}.`,
  );
}
