import { proposedOf } from '../goals/view.ts';
import { on } from '../hosts/names.ts';
import { hoursOf } from '../queue/hours.ts';
import { byId } from '../rules/task.ts';
import type { Attempt, Run, Unit } from '../state.ts';
import type { AttemptView, Surroundings, Timeline, UnitDetail } from './types.ts';
import { unitView } from './unit.ts';

export function unitDetail(run: Run, unit: Unit, around: Surroundings): UnitDetail {
  const { task, head } = unit;
  // A claim stands only for as long as its head stands verified.
  const claims = byId((unit.evidence && head?.claims) || []);
  return {
    ...unitView(run, unit, around),
    entered: unit.entered,
    promptFile: around.prompt(task.prompt),
    fix: task.fix,
    startSha: unit.startSha,
    summary: head?.summary || null,
    criteria: task.criteria.map((criterion) => {
      const claim = claims.get(criterion.id);
      return {
        ...criterion,
        status: claim?.status ?? 'open',
        evidence: claim?.status === 'met' ? (claim.evidence ?? null) : null,
        to: claim?.status === 'delegated' ? claim.to : null,
      };
    }),
    evidence: unit.evidence,
    verdicts: unit.verdicts,
    lastReviewedSha: unit.verdicts.findLast(({ sha }) => sha !== head?.sha)?.sha ?? null,

    findings: unit.findings,
    checkLogs: unit.checkLogs.map((check) => ({ ...check, log: around.stored(check.log) })),
    answers: unit.answers,
    replies: unit.replies,
    research: unit.research?.text ?? null,
    proposal: proposedOf(run, unit),
    errorLog: unit.errorLog && around.stored(unit.errorLog),
    grants: unit.grants,
    attempts: unit.attempts.map((attempt) => attemptView(attempt, around)),
  };
}

export function timeline(run: Run, around: Surroundings, now: number): Timeline {
  const attempts = [...run.units.values(), ...run.dropped.values()].flatMap((unit) => unit.attempts);
  return {
    attempts: attempts
      .sort((a, b) => a.reservedAt - b.reservedAt)
      .map((attempt) => attemptView(attempt, around)),
    caps: run.capHistory,
    hours: hoursOf(run, now),
  };
}

function attemptView(
  { key, unit, role, n, agent, end, usage, ...attempt }: Attempt,
  around: Surroundings,
): AttemptView {
  return {
    key,
    unit,
    role,
    attempt: n,
    agent,
    ...on(attempt.host),
    startedAt: attempt.reservedAt,
    closedAt: attempt.closedAt,
    end: end && { kind: end.kind, why: end.kind === 'parked' ? `${end.why}: ${end.park.why}` : end.why },
    usage,
    transcript: attempt.pane && attempt.closedAt !== null ? around.transcript(key) : null,
  };
}
