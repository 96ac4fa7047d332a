import { branchOf, panesOf } from '../../../src/core/lookup.ts';
import type { Unit } from '../../../src/core/state.ts';
import type { World } from './world.ts';

/** Whether a person's commits alone took the branch from where the journal has it to `head`. */
export function isByHand(world: World, unit: Unit, head: string): boolean {
  const made = world.handMade.get(branchOf(unit)) ?? [];
  return (
    made.indexOf(head) > made.indexOf(unit.tip ?? '') &&
    made.includes(unit.tip ?? '') &&
    !panesOf(unit).some(({ role }) => role === 'builder')
  );
}

export function commitByHand({ git, dice, handMade }: World, unit: Unit): void {
  const branch = branchOf(unit);
  const head = git.branches.get(branch);
  if (
    !head ||
    unit.worktree !== 'present' ||
    !git.worktrees.has(branch) ||
    panesOf(unit).some(({ role }) => role === 'builder')
  )
    return;
  const sha = git.commit([head], unit.id, { red: dice.chance(0.2) });
  const made = handMade.get(branch) ?? [];
  handMade.set(branch, [...(made.at(-1) === head ? made : [head]), sha]);
  git.branches.set(branch, sha);
}
