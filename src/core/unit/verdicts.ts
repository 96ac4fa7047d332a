import type { Verdict } from '../records.ts';
import type { Unit } from '../state.ts';

/** What the reviewer in that seat has said in the open round. */
export const verdictAt = (unit: Unit, seat: number): Verdict | undefined =>
  unit.verdicts.find(
    (verdict) =>
      !verdict.void &&
      verdict.round === unit.rounds + 1 &&
      verdict.sha === unit.head?.sha &&
      verdict.seat === seat &&
      (verdict.standsInFor ?? verdict.by) === unit.seats[seat],
  );

/** Reviewers can fail a head that changes protected files, but only a person passes it. */
export const awaitsApproval = (unit: Unit): boolean =>
  unit.state === 'reviewing' &&
  unit.evidence?.protected !== undefined &&
  unit.seats.every((_, seat) => verdictAt(unit, seat)?.pass);
