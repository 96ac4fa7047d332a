import { isSameRefusal } from '../../../src/core/allowances.ts';
import type { Input } from '../../../src/core/inputs.ts';
import type { Refusal } from '../../../src/core/reports.ts';
import type { World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** The core's part of promise 12: it says which branch is an attempt's own, and what more a unit may touch. */
export function attemptsKeepToTheirOwn(world: World): Watch {
  const owners = new Map<string, string>();
  const refused = new Map<string, Refusal[]>();
  return {
    spawning({ key, unit, role, branch }) {
      if (role !== 'builder') return;
      if (branch === world.base || branch === 'main' || (owners.get(branch) ?? unit) !== unit)
        throw new Broken(12, `${key} is given the branch ${branch}, which is not its own`);
      owners.set(branch, unit);
    },
    decided({ input, events }) {
      for (const event of events) {
        if (event.type !== 'unit/refused' && event.type !== 'unit/allowed') continue;
        const { unit, refusal } = event;
        const met = refused.get(unit) ?? [];
        const wasRefused = met.some((each) => isSameRefusal(each, refusal));
        if (event.type === 'unit/refused') refused.set(unit, [...met, refusal]);
        else if (isPersonsWord(input, unit, refusal, wasRefused)) world.reached.add('allowed more');
        else throw new Broken(12, `${unit} may now reach ${refusal.name}, and nobody allowed it that`);
      }
    },
  };
}

/** Unless the person names both the unit and the thing, their word covers only what that unit was refused. */
function isPersonsWord(input: Input, unit: string, refusal: Refusal, wasRefused: boolean): boolean {
  if (input.type === 'github/replied')
    return input.unit === unit && wasRefused && input.replies.every(({ text }) => text === 'yes');
  if (input.type !== 'command') return false;
  const { command } = input;
  if (command.type === 'answer' || command.type === 'reply')
    return command.unit === unit && wasRefused && command.text === 'yes';
  return (
    command.type === 'allow' &&
    command.refusals.some((each) => isSameRefusal(each, refusal)) &&
    (command.unit === undefined ? wasRefused : command.unit === unit)
  );
}
