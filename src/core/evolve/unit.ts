import type { RunEvent, UnitEvent } from '../events.ts';
import { newGithubUnit } from '../github/state.ts';
import { unitOf } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import { UNKNOWN_USAGE } from '../usage.ts';
import type { UnitState } from '../words.ts';

export function evolveUnit(run: Run, event: UnitEvent, at: number): void {
  const unit = run.dropped.get(event.unit) ?? unitOf(run, event.unit);
  switch (event.type) {
    case 'unit/task-set':
      unit.task = event.task;
      break;
    case 'unit/dropped':
      run.units.delete(unit.id);
      run.dropped.set(unit.id, unit);
      break;
    case 'unit/moved':
      // What comes in for a parked unit changes only where it goes on from.
      if (unit.park) unit.park = { ...unit.park, from: event.to };
      else enter(run, unit, event.to, at);
      unit.rest = event.rest ?? null;
      break;
    case 'unit/branch-cut':
      unit.startSha = event.startSha;
      unit.author = event.author;
      break;
    case 'unit/worktree-set':
      unit.worktree = event.worktree;
      unit.kept = event.kept;
      break;
    case 'unit/head-pinned':
      unit.head = event.head;
      forgetJudgement(unit);
      break;
    case 'unit/verdicts-voided':
      for (const verdict of unit.verdicts) verdict.void ||= verdict.sha === unit.head?.sha;
      forgetJudgement(unit);
      break;
    case 'unit/checked':
      unit.checkLogs.push(...event.logs.map((log) => ({ sha: event.sha, ...log })));
      break;
    case 'unit/verified':
      unit.evidence = event.evidence;
      unit.findings = [];
      unit.doneToVerifiedMs.push(at - unit.since);
      break;
    case 'unit/round-opened':
      unit.seats = event.seats;
      break;
    case 'unit/verdict-given':
      unit.verdicts.push({ at, void: false, ...event.verdict });
      break;
    case 'unit/round-ended':
      unit.rounds++;
      unit.seats = [];
      unit.reviewedSha = event.passed ? (unit.head?.sha ?? null) : null;
      break;
    case 'unit/findings-set':
      unit.findings = event.findings;
      break;
    case 'unit/spent':
      unit.spent[event.budget] = event.count;
      break;
    case 'unit/granted':
      unit.grants.push(event.grant);
      break;
    case 'unit/merged':
      setMerge(run, unit, event.commit);
      break;
    case 'unit/triaged':
      unit.triage = event.triage;
      break;
    case 'unit/answered':
      unit.answers.push({ question: event.question, answer: event.answer });
      break;
    case 'unit/checkpointed':
      unit.checkpoint = event.checkpoint;
      break;
    case 'unit/error-set':
      unit.lastError = event.error;
      break;
    case 'unit/parked':
      unit.park = event.park;
      enter(run, unit, 'parked', at);
      break;
    case 'unit/unparked':
      unit.park = null;
      unit.rest = null;
      enter(run, unit, event.to, at);
      break;
    default:
      event satisfies never;
  }
}

export function newUnit(added: Extract<RunEvent, { type: 'unit-added' }>, at: number, seq: number): Unit {
  return {
    id: added.unit,
    task: added.task,
    agent: added.agent,
    after: added.after,
    home: added.home,
    state: 'queued',
    since: at,
    entered: { queued: at },
    seq,
    addedAt: at,
    startSha: null,
    author: null,
    head: null,
    evidence: null,
    seats: [],
    rounds: 0,
    verdicts: [],
    reviewedSha: null,
    mergeCommit: null,
    lost: null,
    findings: [],
    checkLogs: [],
    triage: null,
    answers: [],
    checkpoint: null,
    park: null,
    spent: { rounds: 0, failures: 0, deaths: 0, drifts: 0 },
    grants: [],
    lastError: null,
    rest: null,
    worktree: 'none',
    kept: null,
    attempts: [],
    usage: UNKNOWN_USAGE,
    doneToVerifiedMs: [],
    github: newGithubUnit(),
  };
}

function enter(run: Run, unit: Unit, state: UnitState, at: number): void {
  unit.state = state;
  unit.since = at;
  unit.entered[state] = at;
  unit.seq = run.seq;
  if (state !== 'building') return;
  forgetJudgement(unit);
  unit.lost = null;
}

/** A merge that comes back brings its verification and review back with it. */
function setMerge(run: Run, unit: Unit, commit: string | null): void {
  const { lost, head, mergeCommit, evidence } = unit;
  if (commit === lost?.commit) Object.assign(unit, { evidence: lost.evidence, reviewedSha: lost.sha });
  unit.lost =
    !commit && head && mergeCommit
      ? { base: run.baseSha, sha: head.sha, commit: mergeCommit, evidence }
      : null;
  unit.mergeCommit = commit;
}

/** Verification and review speak of one head and one task, and do not outlive a change to either. */
function forgetJudgement(unit: Unit): void {
  unit.evidence = null;
  unit.reviewedSha = null;
  unit.seats = [];
  for (const verdict of unit.verdicts) verdict.void ||= verdict.round > unit.rounds;
}
