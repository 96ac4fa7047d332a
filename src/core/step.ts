import type { Event } from './events.ts';
import { evolve } from './evolve/evolve.ts';
import { standingOf } from './lookup.ts';
import type { Rest } from './records.ts';
import type { Run, Unit } from './state.ts';
import { oneLine } from './text.ts';
import { mayMove, type UnitState } from './unit/states.ts';

/** One decision in the making. Each event is applied as it is emitted, so the next rule sees it. */
export type Step = {
  run: Run;
  now: number;
  events: Event[];
  /** Claims a place under `maxPanes` beside that many, or says why there is none. Other fleets have a say in that. */
  claimSeat(panes: number): string | null;
  emit(event: Event): void;
  /** Writes a line of the ledger, about a unit or the run. */
  log(unit: string | null, text: string): void;
  /** Throws for a move that the state table does not have. */
  move(unit: Unit, to: UnitState, rest?: Rest): void;
};

export function beginStep(run: Run, now: number, claimSeat: Step['claimSeat'] = () => null): Step {
  const events: Event[] = [];
  const emit = (event: Event) => {
    events.push(event);
    evolve(run, event, now);
  };
  return {
    run,
    now,
    events,
    claimSeat,
    emit,
    log: (unit, text) => emit({ type: 'logged', unit, text: oneLine(text) }),
    move(unit, to, rest) {
      const from = standingOf(unit);
      if (!mayMove(from, to)) throw new Error(`${unit.id} cannot move from ${from} to ${to}`);
      emit({ type: 'unit/moved', unit: unit.id, to, ...(rest && { rest }) });
    },
  };
}
