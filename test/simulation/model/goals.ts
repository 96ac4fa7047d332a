import type { PreparedCommand } from '../../../src/core/inputs.ts';
import type { Plan } from '../../../src/core/plan.ts';
import type { Unit } from '../../../src/core/state.ts';
import { sendCommand, some } from './person.ts';
import { runOf } from './supervisor.ts';
import { fresh, misbehaves, type World } from './world.ts';

/** What a person does with goals. All the other commands meet them too. */
export const GOAL_MOVES = {
  plan: (world) =>
    sendCommand(world, () => ({
      type: 'plan',
      unit: fresh(world, 'goal'),
      task: { prompt: fresh(world, 'prompt '), title: 'a goal' },
    })),
  accept: (world) =>
    sendCommand(world, () => {
      const id = some(world, 'proposed', 'planning', 'declined');
      const acceptance = acceptanceOf(id, runOf(world).units.get(id));
      return world.dice.chance(0.2) ? { ...acceptance, version: 'stale' } : acceptance;
    }),
  decline: (world) =>
    sendCommand(world, () => ({ type: 'decline', unit: some(world, 'proposed', 'planning') })),
  revise: (world) =>
    sendCommand(world, () => ({ type: 'revise', unit: some(world, 'proposed'), plan: somePlan(world) })),
  replyToPlanner: (world) =>
    sendCommand(world, () => ({
      type: 'reply',
      unit: some(world, 'proposed', 'planning', 'unplanned', 'accepted'),
      text: fresh(world, 'wish '),
    })),
} satisfies Record<string, (world: World) => unknown>;

/** A task or two. One may come after a unit of the run, which may be gone by the time it is accepted. */
export function somePlan(world: World): Plan {
  const [first, second] = [fresh(world, 'proposed'), fresh(world, 'proposed')];
  const task = (id: string, after: string[]) => ({
    id,
    title: 'a task',
    description: fresh(world, 'prompt '),
    after,
  });
  const tasks = [task(first, world.supervisor && misbehaves(world, 2) ? [some(world)] : [])];
  return { tasks: world.dice.chance(0.5) ? tasks : [...tasks, task(second, [first])] };
}

export function acceptanceOf(
  unit: string,
  goal: Unit | undefined,
): Extract<PreparedCommand, { type: 'accept' }> {
  const tasks = (goal?.proposal?.plan.tasks ?? []).map(({ id, after, description: prompt }) => ({
    id,
    after,
    task: { prompt, title: 'a task', listed: [], given: [], fix: false, verification: [] },
  }));
  return { type: 'accept', unit, version: goal?.proposal?.version ?? 'none', tasks };
}
