import { badInput } from '../problem.ts';
import type { Breach } from '../records.ts';
import type { Incident, Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { oneLine, shortSha } from '../text.ts';

export function raiseIncident(step: Step, raised: Breach): void {
  const incident = { ...raised, text: oneLine(raised.text) };
  const isSame = ({ unit, cause, of }: Breach) =>
    unit === raised.unit && cause === raised.cause && of === raised.of;
  if (step.run.incidents.some(isSame)) return;
  step.emit({ type: 'incident', incident });
  step.log(incident.unit, `${incident.unit ? 'INCIDENT' : 'RUN-LEVEL INCIDENT'}: ${incident.text}`);
}

/** Acknowledging lifts whatever the incident held. For a moved BASE, that accepts where it now stands. */
export function acknowledge(step: Step, id: number | undefined, by: string): void {
  const chosen = step.run.incidents.filter((incident) => id === undefined || incident.id === id);
  if (id !== undefined && chosen.length === 0) {
    throw badInput(`There is no open incident ${id}.\nTo list them: panefleet status`);
  }
  for (const { id: incident, unit, text, cause, of } of chosen) {
    step.emit({ type: 'acknowledged', incident });
    step.log(unit, `acknowledged by ${by}: ${oneLine(text, 120)}`);
    if (cause !== 'base-moved') continue;
    step.emit({ type: 'base-set', sha: of });
    step.emit({ type: 'base-passed', checks: null });
    step.log(null, `BASE accepted at ${shortSha(of)}`);
  }
}

/** For incidents whose cause has gone. */
export function withdrawIncidents(step: Step, matches: (incident: Incident) => boolean): void {
  for (const { id } of step.run.incidents.filter(matches)) step.emit({ type: 'acknowledged', incident: id });
}

export const hasIncident = (run: Run, cause: Breach['cause']): boolean =>
  run.incidents.some((incident) => incident.cause === cause);

export const agentIsPaused = (run: Run, agent: string | null): boolean =>
  run.incidents.some(({ cause, of }) => cause === 'agent-paused' && of === agent);

/** The accepted BASE; but that still has a unit which BASE has lost, so such a one is judged where BASE now is. */
export const baseFor = (run: Run, unit: Unit): string =>
  (unit.lost && run.incidents.find(({ cause }) => cause === 'base-moved')?.of) || run.baseSha;
