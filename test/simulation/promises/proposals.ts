import { unitOf } from '../../../src/core/lookup.ts';
import type { World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** Also promise 6: what an agent proposes is queued only by a person's yes, to the version that they read. */
export function proposalsNeedConsent(world: World): Watch {
  return {
    decided({ input, events, run }) {
      const command = input.type === 'command' ? input.command : undefined;
      const added = events.flatMap((event) =>
        event.type === 'unit-added' && event.task.kind !== 'goal' ? event.unit : [],
      );
      if (command?.type === 'accept') {
        const { version, plan } = unitOf(run, command.unit).proposal ?? {};
        if (version !== command.version)
          throw new Broken(
            6,
            `${command.unit} is accepted at ${version}, and the person read ${command.version}`,
          );
        if (String(added.sort()) !== String(plan?.tasks.map(({ id }) => id).sort()))
          throw new Broken(6, `accepting ${command.unit} queues ${added}, which is not what it proposed`);
        world.reached.add('proposal accepted');
      } else if (added.length > 0 && command?.type !== 'add' && input.type !== 'github/imported')
        throw new Broken(6, `${added} is queued, and nobody accepted it`);

      for (const event of events) {
        if (event.type !== 'reserved') continue;
        const { unit, role } = event.start;
        if ((unitOf(run, unit).task.kind === 'goal') !== (role === 'planner'))
          throw new Broken(6, `${unit} gets a ${role}`);
      }
    },
  };
}
