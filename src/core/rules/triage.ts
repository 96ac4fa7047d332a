import { standingOf, triagerOf, unitsIn } from '../lookup.ts';
import { refused } from '../problem.ts';
import type { FinalReport } from '../reports.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { cannot, requireBuilder } from './refusals.ts';
import { describeCriteria, withCriteria } from './task.ts';

export const untriaged = (run: Run): Unit[] =>
  unitsIn(run, 'queued').filter(({ triage, startSha }) => !triage && !startSha);

export function askTriage(step: Step, named: Unit[]): void {
  const units = named.length > 0 ? named.filter(({ state }) => state !== 'triaging') : untriaged(step.run);
  if (named.length === 0 && units.length === 0) throw refused('No queued unit is left to triage.');
  for (const unit of units) {
    if (unit.state !== 'queued') throw cannot('triaged', unit);
    if (!triagerOf(step.run, unit)) requireBuilder(step.run, unit);
  }
  for (const unit of units) beginTriage(step, unit);
}

export function beginTriage(step: Step, unit: Unit): void {
  step.emit({ type: 'unit/triaged', unit: unit.id, triage: null });
  step.move(unit, 'triaging');
}

/** The triager's criteria and reproduction become part of the task. */
export function triagerReported(
  step: Step,
  unit: Unit,
  report: Extract<FinalReport, { kind: 'triaged' }>,
): void {
  const { size, evidence, criteria, fix } = report;
  const task = withCriteria(
    { ...unit.task, fix: fix || unit.task.fix },
    criteria.map((text) => ({ text })),
  );
  step.emit({ type: 'unit/task-set', unit: unit.id, task });
  step.emit({ type: 'unit/triaged', unit: unit.id, triage: { size, evidence, frozen: false } });
  step.log(
    unit.id,
    `triaged: build, size ${size}, ${describeCriteria(task)}${evidence ? ` · ${evidence}` : ''}`,
  );
  if (standingOf(unit) === 'triaging') step.move(unit, 'queued');
}

/** When no unit is left in triage, one line fixes what is built and what is parked. */
export function freezeTriage(step: Step): void {
  const decided: Unit[] = [];
  for (const unit of step.run.units.values()) {
    if (unit.state === 'triaging') return;
    if (unit.triage ? !unit.triage.frozen : unit.park?.from === 'triaging') decided.push(unit);
  }
  if (decided.length === 0) return;
  const list = (units: Unit[], about: (unit: Unit) => string | undefined) =>
    units.map((unit) => `${unit.id} (${about(unit)})`).join(', ') || 'none';
  const builds = list(
    decided.filter(({ park }) => !park),
    ({ triage }) => triage?.size,
  );
  const parks = list(
    decided.filter(({ park }) => park),
    ({ park }) => park?.class,
  );
  for (const { id, triage } of decided) {
    step.emit({
      type: 'unit/triaged',
      unit: id,
      triage: { size: '', evidence: '', ...triage, frozen: true },
    });
  }
  // Unlike other lines it is never cut short: it is the record of the whole decision.
  step.emit({ type: 'logged', unit: null, text: `TRIAGE FREEZE: build ${builds}; parked ${parks}` });
}
