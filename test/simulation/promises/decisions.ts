import type { Input } from '../../../src/core/inputs.ts';
import { isUntouched } from '../../../src/core/rules/conversations.ts';
import type { World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** Also promise 10: what a person decided, and was told is done, stands until a person decides otherwise. */
export function decisionsStand(world: World): Watch {
  const parked = new Map<string, string>();
  const givesWay = new Set<string>();
  const closed = new Set<string>();
  const asked = new Set<string>();

  function hear(input: Input): void {
    if (input.type === 'branch-moved' && input.byHand) {
      closed.delete(input.unit);
      if (parked.get(input.unit) === 'needs-human') parked.delete(input.unit);
    }
    if (input.type !== 'command') return;
    const { command } = input;
    if (command.type === 'allow' && !command.unit)
      for (const [unit, kind] of parked) if (kind === 'needs-human') parked.delete(unit);
    const units = 'units' in command ? command.units : 'unit' in command ? [command.unit] : [];
    for (const unit of units) {
      if (
        [
          'reply',
          'allow',
          'unpark',
          'grant',
          'answer',
          'drop',
          'alternative',
          'reject',
          'accept',
          'decline',
          'revise',
        ].includes(command.type)
      )
        parked.delete(unit);
      closed.delete(unit);
      if (['dispatch', 'respawn', 'reply', 'reopen', 'allow'].includes(command.type)) asked.add(unit);
      if (command.type === 'add') asked.delete(unit);
    }
    if (command.type === 'park') {
      parked.set(command.unit, command.class);
      givesWay[command.class.startsWith('externally') ? 'add' : 'delete'](command.unit);
    }
    if (command.type !== 'close') return;
    const builder = [...world.panes.values()].find(
      ({ unit, role, marker }) =>
        unit === command.unit && role === 'builder' && !world.farm.givenUp.has(marker),
    );
    const { state, attempts } = world.supervisor?.run.units.get(command.unit) ?? {};
    // A conversation that was only looked at leaves its work as it was reported, and that goes on.
    if (attempts?.some((attempt) => attempt.closedAt === null && isUntouched(attempt))) return;
    if (builder && !builder.final && (state === 'building' || state === 'stopped')) closed.add(command.unit);
  }

  return {
    finished: ({ unit }) => void closed.delete(unit),
    decided({ input, events, run }) {
      hear(input);
      if (events.length === 0) return;
      for (const [id, kind] of parked) {
        const unit = run.units.get(id);
        // GitHub may give a park a new reason. It lifts one only by a merge, an answer, or the end of what was given way to.
        const lifted = unit?.mergeCommit || input.type === 'github/replied' || givesWay.has(id);
        if (input.type.startsWith('github/') && unit?.park) parked.set(id, unit.park.class);
        else if (!unit || (lifted && !unit.park)) parked.delete(id);
        else if (unit.park?.class !== kind)
          throw new Broken(
            10,
            `a person parked ${id} as ${kind}, and it is ${unit.park?.class ?? unit.state}`,
          );
      }
      for (const event of events) {
        if (event.type === 'unit/parked') closed.delete(event.unit);
        if (event.type !== 'reserved') continue;
        const { unit, role } = event.start;
        if (world.supervisor?.stopping) throw new Broken(10, `${unit} gets a ${role} while the fleet stops`);
        if (role !== 'builder') continue;
        if (closed.has(unit)) throw new Broken(10, `a person closed ${unit}, and it gets a builder`);
        if (run.autopilot) asked.add(unit);
        if (!asked.has(unit)) throw new Broken(10, `${unit} gets a builder that nobody asked for`);
      }
    },
  };
}
