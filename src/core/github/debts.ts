import { isInBase } from '../delivery/state.ts';
import type { Criterion } from '../records.ts';
import { delegations } from '../rules/claims.ts';
import type { Run, Unit } from '../state.ts';

/** A criterion that a unit's head hands on, and the unit that is to meet it. */
type Debt = { criterion: Criterion; to: string };

export const debtsOf = (unit: Unit): Debt[] =>
  [...delegations(unit, unit.head?.claims ?? [])].flatMap(([to, criteria]) =>
    criteria.map((criterion) => ({ criterion, to })),
  );

/** The issues that a unit works for: its own, and those whose criteria it took over. Does its merge finish them? */
export function issuesAtStake(run: Run, merging: Unit): { issue: number; closes: boolean }[] {
  const lands = (unit: Unit): boolean => unit === merging || isInBase(unit);
  // A taker that this run no longer has is not known to have met anything.
  const isPaid = (debtor: Unit, { criterion, to }: Debt): boolean => {
    const taker = run.units.get(to);
    const taken = taker?.task.criteria.find(
      ({ text, from }) => from?.unit === debtor.id && text === criterion.text,
    );
    if (!taker || !taken) return false;
    const onward = debtsOf(taker).find((debt) => debt.criterion.id === taken.id);
    if (onward) return isPaid(taker, onward);
    return lands(taker) && Boolean(taker.head?.claims.some(({ id }) => id === taken.id));
  };
  return [...debtorsOf(run, merging)].flatMap((unit) => {
    const { issue } = unit.github;
    if (issue === null) return [];
    return { issue, closes: lands(unit) && debtsOf(unit).every((debt) => isPaid(unit, debt)) };
  });
}

/** The unit, those that delegate to it, and those that delegate to them. */
function debtorsOf(run: Run, taker: Unit): Set<Unit> {
  const found = new Set([taker]);
  for (const unit of found) {
    for (const id of new Set(unit.task.criteria.flatMap(({ from }) => from?.unit ?? []))) {
      const debtor = run.units.get(id);
      if (debtor && debtsOf(debtor).some(({ to }) => to === unit.id)) found.add(debtor);
    }
  }
  return found;
}
