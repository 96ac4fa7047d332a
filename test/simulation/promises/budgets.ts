import { Broken, type Watch } from './watch.ts';

/** The rest of promise 6: once a unit has failed all its rounds, only a grant or a higher limit buys a builder. */
export function roundsBendOnlyByGrant(): Watch {
  const units = new Map<string, { failed: number; granted: number; spent: boolean }>();
  return {
    added: ({ unit }) => void units.set(unit, { failed: 0, granted: 0, spent: false }),
    decided({ input, events, run }) {
      const { rounds } = run.policy.limits;
      const byPerson = input.type === 'command' || (input.type === 'branch-moved' && input.byHand);
      if (input.type === 'config-read')
        for (const unit of units.values())
          unit.spent &&= rounds !== null && unit.failed >= rounds + unit.granted;
      for (const event of events) {
        const granted = byPerson && event.type === 'unit/granted' && units.get(event.unit);
        if (granted) Object.assign(granted, { granted: granted.granted + 1, spent: false });
        const failing =
          event.type === 'unit/round-ended' &&
          !event.passed &&
          !run.units.get(event.unit)?.head?.byHand &&
          units.get(event.unit);
        if (failing) failing.spent = ++failing.failed >= (rounds ?? Infinity) + failing.granted;
        if (event.type === 'reserved' && event.start.role === 'builder' && units.get(event.start.unit)?.spent)
          throw new Broken(6, `${event.start.unit} gets a builder after its last round, with no grant`);
      }
    },
  };
}
