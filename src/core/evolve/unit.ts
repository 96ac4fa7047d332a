import { isSameRefusal } from '../allowances.ts';
import { newGithubUnit } from '../delivery/state.ts';
import type { RunEvent, UnitEvent } from '../events.ts';
import { type Handlers, handle } from '../handlers.ts';
import { headOf, unitOf } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import type { UnitState } from '../unit/states.ts';
import { UNKNOWN_USAGE } from '../usage.ts';

export function evolveUnit(run: Run, event: UnitEvent, at: number): void {
  const unit = run.dropped.get(event.unit) ?? unitOf(run, event.unit);
  Object.assign(unit, handle(CHANGES, event, unit, run, at));
}

const CHANGES: Handlers<UnitEvent, [unit: Unit, run: Run, at: number], Partial<Unit> | undefined> = {
  'unit/task-set': ({ task }) => ({ task }),
  'unit/replanned': ({ agent, after }) => ({ agent, after }),
  'unit/dropped': (_, unit, run) => void (run.units.delete(unit.id) && run.dropped.set(unit.id, unit)),
  // What comes in for a parked unit changes only where it goes on from.
  'unit/moved': ({ to, rest = null }, unit, run, at) =>
    unit.park ? { rest, park: { ...unit.park, from: to } } : enter(run, unit, to, at, { rest }),
  'unit/carried': ({ to, rest, evidence }, unit, run, at) =>
    enter(run, unit, to, at, { rest, evidence, reviewedSha: evidence && headOf(unit) }),
  'unit/branch-cut': ({ startSha, author }) => ({ startSha, author }),
  'unit/worktree-made': () => ({ worktree: 'present', kept: null }),
  'unit/worktree-retiring': () => ({ worktree: 'retiring', kept: null }),
  'unit/worktree-retired': () => ({ worktree: 'retired', kept: null }),
  'unit/worktree-kept': ({ kept }) => ({ worktree: 'present', kept }),
  'unit/head-pinned'({ head }, unit) {
    forgetJudgement(unit);
    return { head, tip: head.sha };
  },
  'unit/verdicts-voided'(_, unit) {
    for (const verdict of unit.verdicts) verdict.void ||= verdict.sha === unit.head?.sha;
    return void forgetJudgement(unit);
  },
  'unit/checked': ({ sha, logs }, unit) => void unit.checkLogs.push(...logs.map((log) => ({ sha, ...log }))),
  'unit/verified': ({ evidence }, unit, _, at) => ({
    evidence,
    findings: [],
    owesMerge: null,
    explained: evidence.tests ?? unit.explained,
    doneToVerifiedMs: [...unit.doneToVerifiedMs, at - unit.since],
  }),
  'unit/leaks-suspected': ({ ids }, { leaks }) => ({ leaks: { ...leaks, suspected: ids } }),
  'unit/leaks-allowed': (_, { leaks }) => ({
    leaks: { suspected: [], allowed: [...leaks.allowed, ...leaks.suspected] },
  }),
  'unit/base-awaited': () => ({ awaitsBase: true }),
  'unit/merge-owed': ({ sha }) => ({ owesMerge: sha }),
  'unit/round-opened': ({ seats }) => ({ seats }),
  'unit/verdict-given': ({ verdict }, unit, _, at) =>
    void unit.verdicts.push({ at, void: false, ...verdict }),
  'unit/round-ended': ({ passed }, unit) => ({
    rounds: unit.rounds + 1,
    seats: [],
    reviewedSha: passed ? headOf(unit) : null,
  }),
  'unit/findings-set': ({ findings }) => ({ findings }),
  'unit/spent': ({ budget, count }, unit) => ({ spent: { ...unit.spent, [budget]: count } }),
  'unit/granted': ({ grant }, unit) => void unit.grants.push(grant),
  'unit/merged': ({ commit }, { lost }) => ({
    // A merge that comes back brings its verification and review back with it.
    ...(commit === lost?.commit && { evidence: lost.evidence, reviewedSha: lost.sha }),
    mergeCommit: commit,
    lost: null,
  }),
  'unit/merge-lost': (_, { head, mergeCommit: commit, evidence }, run) => ({
    mergeCommit: null,
    lost: head && commit ? { base: run.baseSha, sha: head.sha, commit, evidence } : null,
  }),
  'unit/triaged': ({ triage }) => ({ triage }),
  'unit/answered'({ question, answer, plan }, unit) {
    unit.answers.push({ question, answer, ...(plan && { plan }) });
    return { question: null };
  },
  'unit/question-left': ({ question }) => ({ question }),
  'unit/go-ahead-withdrawn': (_, { answers }) => ({
    answers: answers.map(({ question, answer }) => ({ question, answer })),
  }),
  'unit/replied': ({ text }, unit) => void unit.replies.push(text),
  'unit/news-added': ({ text }, unit) => void unit.news.push({ text, after: unit.attempts.length }),
  'unit/opening-set': ({ opening }) => ({ opening }),
  'unit/account-set': ({ agent, folders }, { accounts }) => ({ accounts: { ...accounts, [agent]: folders } }),
  'unit/tip-set': ({ sha }) => ({ tip: sha }),
  'unit/refused': ({ refusal }, unit, _, at) => void unit.refusals.push({ ...refusal, at }),
  'unit/allowed': ({ refusal }, { refusals, allowed }) => ({
    refusals: refusals.filter((each) => !isSameRefusal(each, refusal)),
    allowed: [...allowed, refusal],
  }),
  'unit/researched': ({ text }) => ({ research: { text, read: false } }),
  'unit/read': (_, { research }) => ({ research: research && { ...research, read: true } }),
  'unit/proposed': ({ proposal }) => ({ proposal }),
  'unit/checkpointed': ({ checkpoint }) => ({ checkpoint }),
  'unit/error-set': ({ error, log = null }) => ({ lastError: error, errorLog: log }),
  'unit/parked': ({ park }, unit, run, at) => enter(run, unit, 'parked', at, { park }),
  'unit/unparked': ({ to }, unit, run, at) => enter(run, unit, to, at, { park: null, rest: null }),
};

export function newUnit(added: Extract<RunEvent, { type: 'unit-added' }>, at: number, seq: number): Unit {
  return {
    id: added.unit,
    task: added.task,
    agent: added.agent,
    after: added.after,
    home: added.home,
    branch: added.branch,
    state: 'queued',
    since: at,
    entered: { queued: at },
    seq,
    addedAt: at,
    startSha: null,
    author: null,
    head: null,
    evidence: null,
    explained: null,
    leaks: { suspected: [], allowed: [] },
    awaitsBase: false,
    owesMerge: null,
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
    question: null,
    replies: [],
    news: [],
    opening: null,
    accounts: {},
    tip: null,
    refusals: [],
    allowed: [],
    research: null,
    proposal: null,
    checkpoint: null,
    park: null,
    spent: { rounds: 0, failures: 0, deaths: 0, drifts: 0 },
    grants: [],
    lastError: null,
    errorLog: null,
    rest: null,
    worktree: 'none',
    leftAt: 0,
    kept: null,
    attempts: [],
    usage: UNKNOWN_USAGE,
    doneToVerifiedMs: [],
    github: newGithubUnit(),
  };
}

function enter(run: Run, unit: Unit, state: UnitState, at: number, more: Partial<Unit>): Partial<Unit> {
  unit.state = state;
  unit.since = at;
  unit.entered[state] = at;
  unit.seq = run.seq;
  unit.awaitsBase = false;
  if (state !== 'building') return more;
  forgetJudgement(unit);
  return { lost: null, question: null, tip: null, opening: null, ...more };
}

/** Verification and review speak of one head and one task, and do not outlive a change to either. */
function forgetJudgement(unit: Unit): void {
  unit.evidence = null;
  unit.reviewedSha = null;
  unit.seats = [];
  for (const verdict of unit.verdicts) verdict.void ||= verdict.round > unit.rounds;
}
