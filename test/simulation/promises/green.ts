import type { World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** Promise 11, as far as it is a rule. */
export function greenMeansGreen(world: World): Watch {
  const explained = new Set<string>();
  const approved = new Set<string>();
  return {
    finished({ final, unit }) {
      if (final?.kind === 'done' && final.testsChanged) explained.add(unit);
    },
    decided({ input, events, run }) {
      const result = input.type === 'verified' || input.type === 'merge-tried' ? input.result : undefined;
      if (input.type === 'command' && (input.command.type === 'approve' || input.command.type === 'land'))
        approved.add(input.command.sha);
      for (const event of events) {
        if (
          result?.kind === 'base-red' &&
          (event.type === 'unit/spent' || (event.type === 'unit/parked' && !event.park.dependency)) &&
          event.unit === (input.unit ?? event.unit)
        )
          throw new Broken(11, `${event.unit} pays for a failure that BASE has too`);
        if (event.type === 'unit/verified') {
          if (result.testChanges?.length > 0 && !(event.evidence.tests && explained.has(event.unit)))
            throw new Broken(11, `${event.unit} is verified with a test gone, and no reason`);
          const claims = run.units.get(event.unit).head.claims;
          if (claims.some(({ status, evidence }) => status === 'met' && !evidence.trim()))
            throw new Broken(11, `${event.unit} is verified with a criterion met by no evidence`);
        }
        if (event.type === 'unit/parked' && event.park.class !== 'needs-human' && input.type !== 'command') {
          const { task, park } = run.units.get(event.unit);
          const owes = park && task.criteria.some(({ from }) => from && !run.dropped.has(from.unit));
          if (owes && !run.incidents.some(({ cause, unit }) => cause === 'debt' && unit === event.unit))
            throw new Broken(11, `the debt of ${event.unit} ends in silence`);
        }
      }
    },
    landing({ unit, sha, onto }) {
      const { units, policy } = world.supervisor.run;
      const isKnown = unit && policy.protect && units.get(unit).evidence?.protected;
      if (
        isKnown &&
        world.git.changes(sha, onto).some(({ isProtected }) => isProtected) &&
        !approved.has(sha)
      )
        throw new Broken(11, `${unit} changes a protected file, and no person approved ${sha}`);
    },
  };
}
