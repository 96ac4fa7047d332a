import { badInput } from '../problem.ts';
import type { Incident, Run } from '../state.ts';
import type { Step } from '../step.ts';
import { oneLine, shortSha } from '../text.ts';

export function raiseIncident(step: Step, raised: Omit<Incident, 'id' | 'at'>): void {
  const incident = { ...raised, text: oneLine(raised.text) };
  if (step.run.incidents.some(({ unit, text }) => unit === incident.unit && text === incident.text)) return;
  step.emit({ type: 'incident', incident });
  step.log(incident.unit, `${incident.unit ? 'INCIDENT' : 'RUN-LEVEL INCIDENT'}: ${incident.text}`);
}

/** Acknowledging lifts whatever the incident held. For a moved BASE, that accepts where it now stands. */
export function acknowledge(step: Step, id: number | undefined, by: string): void {
  const chosen = step.run.incidents.filter((incident) => id === undefined || incident.id === id);
  if (id !== undefined && chosen.length === 0) {
    throw badInput(`There is no open incident ${id}.\nTo list them: panefleet status`);
  }
  for (const { id: incident, unit, text, holds } of chosen) {
    step.emit({ type: 'acknowledged', incident });
    step.log(unit, `acknowledged by ${by}: ${oneLine(text, 120)}`);
    if (holds?.kind !== 'merges') continue;
    step.emit({ type: 'base-set', sha: holds.baseSha });
    step.emit({ type: 'base-passed', checks: null });
    step.log(null, `BASE accepted at ${shortSha(holds.baseSha)}`);
  }
}

/** For incidents whose cause has gone. */
export function withdrawIncidents(step: Step, matches: (incident: Incident) => boolean): void {
  for (const { id } of step.run.incidents.filter(matches)) step.emit({ type: 'acknowledged', incident: id });
}

export const isHeld = (run: Run, kind: 'merges' | 'starts'): boolean =>
  run.incidents.some(({ holds }) => holds?.kind === kind);

export const agentIsPaused = (run: Run, agent: string | null): boolean =>
  run.incidents.some(({ holds }) => holds?.kind === 'agent' && holds.agent === agent);
