import { unitOf } from '../lookup.ts';
import { type Memory, memoryOf, missionsOf } from '../plans/memory.ts';
import { unhandled } from '../problem.ts';
import { type Rehearsal, refusalOf } from '../rehearsal.ts';
import type { Run } from '../state.ts';
import { timeline, unitDetail } from './detail.ts';
import { digest } from './digest.ts';
import { fleetView } from './fleet.ts';
import { runReport } from './report.ts';
import type { Digest, FleetView, RunReport, Surroundings, Timeline, UnitDetail } from './types.ts';

export type Answers = {
  status: FleetView;
  detail: UnitDetail;
  timeline: Timeline;
  report: RunReport;
  digest: Digest;
  refusal: string | null;
  imported: Memory;
  missions: ReturnType<typeof missionsOf>;
};

/** Questions that the journal can answer when no supervisor runs. */
export type Query =
  | { type: 'status' }
  | { type: 'detail'; unit: string }
  | { type: 'timeline' }
  | { type: 'report' }
  | { type: 'imported'; plan: string }
  | { type: 'missions' }
  | { type: 'digest'; since: number }
  | ({ type: 'refusal' } & Rehearsal);

export function answerQuery(
  run: Run,
  around: Surroundings,
  query: Query,
  now: number,
): Answers[Query['type']] {
  switch (query.type) {
    case 'status':
      return fleetView(run, around);
    case 'detail':
      return unitDetail(run, unitOf(run, query.unit), around);
    case 'timeline':
      return timeline(run, around, now);
    case 'imported':
      return memoryOf(run, query.plan);
    case 'missions':
      return missionsOf(run);
    case 'report':
      return runReport(run, around, now);
    case 'digest':
      return digest(run, around, query.since, now);
    case 'refusal':
      return refusalOf(run, query, now);
    default:
      return unhandled(query);
  }
}
