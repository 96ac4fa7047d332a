import { builderOf } from '../lookup.ts';
import { badInput, refused } from '../problem.ts';
import type { Run, Unit } from '../state.ts';
import { BUILT_IN_AGENTS } from '../words.ts';

export function cannot(verb: string, unit: Unit): Error {
  const advice = unit.park ? `First: panefleet unpark ${unit.id}` : `See: panefleet status ${unit.id}`;
  return refused(`${unit.id} is ${unit.state}, so it cannot be ${verb}.\n${advice}`);
}

export function requireBuilder(run: Run, unit: Pick<Unit, 'id' | 'agent'>): void {
  if (builderOf(run, unit)) return;
  throw badInput(
    `No agent can build ${unit.id}: none of ${BUILT_IN_AGENTS.join(', ')} is on PATH.\n` +
      'Install one, or name your own as "builder" in panefleet.json.',
  );
}
