import { hoursOf } from '../queue/hours.ts';
import { writes } from '../roles.ts';
import type { Attempt, Run, Unit } from '../state.ts';
import { isFinished, isGoal } from '../unit/states.ts';
import { addUsage, UNKNOWN_USAGE } from '../usage.ts';
import { unitDetail } from './detail.ts';
import { runView } from './fleet.ts';
import type { RunReport, Surroundings, Waste } from './types.ts';

export function runReport(run: Run, around: Surroundings, now: number): RunReport {
  const units = [...run.units.values()];
  const attempts = [...units, ...run.dropped.values()].flatMap((unit) => unit.attempts);
  const states: RunReport['totals']['states'] = {};
  for (const { state } of units) states[state] = (states[state] ?? 0) + 1;
  const waits = units.flatMap((unit) => unit.doneToVerifiedMs).sort((a, b) => a - b);
  return {
    run: runView(run, around),
    hours: hoursOf(run, now),
    units: units.map((unit) => ({
      ...unitDetail(run, unit, around),
      minutes: minutesOf(unit.attempts, now),
      wasted: wasteOf(unit.attempts, now),
    })),
    totals: {
      states,
      attempts: attempts.length,
      minutes: minutesOf(attempts, now),
      usage: run.usage,
      wasted: wasteOf(attempts, now),
      peakLivePanes: run.peakPanes,
      unitsPerHour: throughput(units, attempts),
      medianDoneToVerifiedMs: waits[Math.floor(waits.length / 2)] ?? null,
      reworkAttempts: units.reduce((sum, unit) => sum + reworkOf(unit), 0),
      voidedVerdicts: units.flatMap((unit) => unit.verdicts).filter((verdict) => verdict.void).length,
    },
  };
}

const minutesOf = (attempts: Attempt[], now: number): number =>
  Math.round(
    attempts.reduce((sum, { reservedAt, closedAt }) => sum + (closedAt ?? now) - reservedAt, 0) / 600,
  ) / 100;

function wasteOf(attempts: Attempt[], now: number): Waste {
  const dead = attempts.filter(({ end }) => end?.kind === 'died');
  return {
    attempts: dead.length,
    minutes: minutesOf(dead, now),
    usage: dead
      .map(({ usage }) => usage)
      .reduce(addUsage, dead.length > 0 ? UNKNOWN_USAGE : { tokens: 0, usd: 0 }),
  };
}

function throughput(units: Unit[], attempts: Attempt[]): number | null {
  const finished = units.filter((unit) => isFinished(unit) && !isGoal(unit));
  const first = attempts.reduce((earliest, { reservedAt }) => Math.min(earliest, reservedAt), Infinity);
  const last = finished.reduce((latest, { since }) => Math.max(latest, since), -Infinity);
  return last > first ? Math.round((finished.length * 36_000_000) / (last - first)) / 10 : null;
}

function reworkOf({ attempts }: Unit): number {
  const builders = attempts.filter(writes);
  const firstDone = builders.findIndex(({ end }) => end?.kind === 'reported');
  return firstDone < 0 ? 0 : builders.length - firstDone - 1;
}
