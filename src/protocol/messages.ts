import type { RawCommand } from '../core/commands.ts';
import type { FleetView, RunReport, Timeline, UnitDetail, UnitView } from '../core/view/types.ts';
import type { Env } from '../core/words.ts';

/** Questions that the journal can answer when no supervisor runs. */
export type Query =
  { type: 'status' } | { type: 'detail'; unit: string } | { type: 'timeline' } | { type: 'report' };
export type Answers = { status: FleetView; detail: UnitDetail; timeline: Timeline; report: RunReport };

/** What came of a command that was taken in. */
export type Reply = {
  /** The exit status: 3 where a unit is held, 1 where a step was tried and failed. */
  status: 0 | 1 | 3;
  /** For a person, in plain lines. */
  message: string;
  /** The units that it concerned, as they are now. */
  units: UnitView[];
};

/** A client sends JSON lines. The first says what the connection is for. */
export type Request =
  | { type: 'command'; id: string; command: RawCommand; env: Env; cwd: string; build: string }
  | { type: 'query'; query: Query }
  | { type: 'peek'; unit: string; colour: boolean }
  | { type: 'subscribe' }
  /** On a subscription: the attempts whose screens are wanted from now on. */
  | { type: 'screens'; attempts: string[] };

export type Response<Value> = { value: Value } | { problem: { status: 1 | 2 | 3; message: string } };

/** What a subscription receives. */
export type Update =
  | { type: 'no-run' }
  /** Only the units that changed, and their order only if it did. */
  | { type: 'view'; rest: Omit<FleetView, 'units'>; changed: UnitView[]; order: string[] | null }
  | { type: 'screen'; attempt: string; text: string };
