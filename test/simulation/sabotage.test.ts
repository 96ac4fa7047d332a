import { expect, test } from 'vitest';
import { loadSimulation } from './bundle.ts';

/** The promise, the fault, the core's function that is replaced, and its replacement, which may call `real`. */
const FAULTS: [number, string, string, string][] = [
  [
    1,
    'there is one slot too many',
    'freeSlots',
    '(run, pool) => real({ ...run, live: new Map([...run.live].slice(1)) }, pool)',
  ],
  [
    1,
    'a slot is freed at worker_done',
    'panesIn',
    '(run, pool) => real(run, pool).filter(({ end }) => !end)',
  ],
  [1, 'an unreadable header is ignored', 'capUnreadable', '() => {}'],
  [2, 'a quiet worker is taken for dead', 'stalled', '(step, attempt) => paneVanished(step, attempt, false)'],
  [
    2,
    'live panes are not adopted',
    'adoption',
    '(attempt, found) => real(attempt, { ...found, pane: attempt.pane ? undefined : found.pane })',
  ],
  [
    3,
    'a respawn does not wait for closure',
    'whyUnready',
    '(run, unit) => real(run, { ...unit, attempts: [] })',
  ],
  [
    4,
    'survivors are overlooked',
    'INPUTS.closure',
    '(input, step) => real({ ...input, survivors: [] }, step)',
  ],
  [
    4,
    'a report after worker_done counts',
    'reported',
    `(step, attempt, report) => report.kind === 'verdict' && attempt.end ? step.emit({ type: 'attempt/ended', attempt: attempt.key, end: { kind: 'reported', why: 'again', report } }) : real(step, attempt, report)`,
  ],
  [
    5,
    'a failed verification passes',
    'verified',
    `(step, input) => real(step, input.result.kind === 'failed' ? { ...input, result: { kind: 'passed', testChanges: [], evidence: { commits: 1, checks: 1, redFirst: null } } } : input)`,
  ],
  [5, 'a criterion may be left out', 'manifestFaults', '() => []'],
  [
    5,
    'an edit keeps the old work as done',
    'editUnit',
    '(step, unit, edit) => real(step, { ...unit, head: null }, edit)',
  ],
  [5, 'a debt never reaches its taker', 'delegate', '() => {}'],
  [
    6,
    'one reviewer of two is enough',
    'openRound',
    `(step, unit) => { real(step, unit); step.emit({ type: 'unit/round-opened', unit: unit.id, seats: unit.seats.slice(0, 1) }); }`,
  ],
  [6, 'a verdict passes for any SHA', 'requireHead', '() => {}'],
  [
    6,
    'a failed review passes',
    'endRound',
    '(step, unit, verdicts) => real(step, unit, verdicts.map((verdict) => ({ ...verdict, pass: true })))',
  ],
  [6, 'any version of a proposal is accepted', 'openProposal', '(goal) => real(goal)'],
  [
    6,
    'a proposal queues itself',
    'propose',
    '(step, goal, plan, by) => { real(step, goal, plan, by); if (!faultOf(step.run, plan)) queuePlan(step, acceptanceOf(goal.id, goal).tasks); }',
  ],
  [6, 'unpark buys a round', 'requireUnparkable', '() => {}'],
  [
    7,
    'a worktree in use is retired',
    'askClean',
    '(step) => unitsWithWorktrees(step.run).forEach((unit) => retire(step, unit))',
  ],
  [
    7,
    'a dropped id is given out again',
    'requireNewId',
    '(run, id) => real({ ...run, dropped: new Map() }, id)',
  ],
  [8, 'no deadline is kept', 'enforceDeadlines', '() => {}'],
  [8, 'time asleep counts', 'wakingTime', '(run, at) => at'],
  [
    8,
    'a dead worker leaves its unit building',
    'followEnd',
    `(step, unit, attempt, end) => end.kind === 'died' || real(step, unit, attempt, end)`,
  ],
  [5, 'no checks yet is green', 'whyNotReady', '(unit) => (isPublished(unit) ? null : real(unit))'],
  [
    5,
    'a pull request is merged with no trial',
    'pullEffect',
    `(run, unit) => { const effect = real(run, unit); return effect?.type === 'github/merge' ? { ...effect, onto: run.baseSha } : effect; }`,
  ],
  [6, 'a draft goes out with no yes', 'draft', '(step, unit, words) => real(step, unit, words, true)'],
  [
    9,
    'rival pull requests are not counted',
    'followIssue',
    '(step, unit, count) => real(step, unit, { ...count, pulls: [] })',
  ],
  [
    9,
    'closed issues go unnoticed',
    'followIssue',
    '(step, unit, count) => real(step, unit, { ...count, ended: [] })',
  ],
  [9, 'nothing is counted at the close', 'uncountedEnd', '() => null'],
  [
    9,
    'a freeze holds nothing',
    'mayPublish',
    '(run, unit) => real({ ...run, github: { ...run.github, frozen: null } }, unit)',
  ],
  [
    10,
    'an event is left out of the journal',
    'retired',
    '(step, id, kept) => { real(step, id, kept); step.events.length = 0; }',
  ],
  [
    10,
    'a new run forgets answers',
    'carryOver',
    '(step, old, lacks) => real(step, { ...old, units: new Map([...old.units].map(([id, unit]) => [id, { ...unit, answers: [] }])) }, lacks)',
  ],
  [
    10,
    'a new run forgets parks',
    'carryOver',
    '(step, old, lacks) => real(step, { ...old, units: new Map([...old.units].map(([id, unit]) => [id, { ...unit, park: null }])) }, lacks)',
  ],
  [10, 'autopilot undoes a close', 'mayTake', '(run, unit) => real(run, { ...unit, rest: null })'],
  [
    11,
    'a test may go with no reason',
    'accountFor',
    `(unit, changes) => real({ ...unit, head: { testsChanged: 'none given' } }, changes)`,
  ],
  [11, 'reviewers pass a protected file', 'awaitsApproval', '() => false'],
  [
    11,
    'a red BASE is blamed on the builder',
    'verified',
    `(step, input) => real(step, input.result.kind === 'base-red' ? { ...input, result: { kind: 'failed', findings: ['red'] } } : input)`,
  ],
  [
    11,
    'met needs no evidence',
    'manifestFaults',
    `(ids, claims) => real(ids, claims.map((claim) => ({ ...claim, evidence: 'taken as read' })))`,
  ],
  [11, 'a debt is parked like any unit', 'park', '(step, unit, reason) => setAside(step, unit, reason)'],
  [12, 'units share a branch', 'patternedBranch', `() => 'shared'`],
  [
    12,
    'what one unit is allowed, all are',
    'grantRefusal',
    '(step, unit, refusal, by) => step.run.units.forEach((each) => real(step, each, refusal, by))',
  ],
  [13, 'a question keeps its slot', 'giveWay', '() => {}'],
  [13, 'a usage limit holds nothing', 'ableAgent', '(run, unit, agent) => agent'],
  [
    14,
    'a commit by hand is an incident',
    'branchMoved',
    '(step, moved) => real(step, { ...moved, byHand: false })',
  ],
  [
    14,
    'a head by hand spends a budget',
    'personsHead',
    '(...given) => ({ ...real(...given), byHand: false })',
  ],
  [11, 'a pass serves any tree', 'passFor', '(run) => [...run.queue.passes.values()][0]'],
  [
    11,
    'a batch outlives its checks',
    'standsOn',
    '(run, batch, sha) => real(run, { ...batch, checks: run.policy.checks }, sha)',
  ],
  [
    11,
    'a red batch lands',
    'turnRed',
    `(step, { id }) => step.emit({ type: 'queue/batch-tried', batch: id, passed: true })`,
  ],
  [
    11,
    'the first of a red batch is blamed',
    'turnRed',
    `(step, { entries }) => blameEntry(step, entries[0].unit, { kind: 'failed', findings: ['red'] })`,
  ],
  [
    11,
    'a conflict inside a batch is blamed',
    'batchMade',
    `(step, input) => { const batch = step.run.queue.batches.find(({ id }) => id === input.batch); const lost = batch?.entries.find(({ unit }, place) => unit && input.result[place]?.kind === 'conflict'); real(step, input); if (lost && unitOf(step.run, lost.unit).state === 'merging') loseRace(step, unitOf(step.run, lost.unit), ['file']); }`,
  ],
  [
    11,
    'a lost race spends an attempt',
    'loseRace',
    `(step, unit, files) => sendBack(step, unit, 'merge', [findingOf(step.run, files)])`,
  ],
  [6, 'a batch keeps a unit that was rejected', 'stillWaits', '() => true'],
  [8, 'a slot idles', 'freeCheckSlots', '(run) => (slotsHeld(run.queue) === 0 ? real(run) : 0)'],
  [15, 'a host takes any number of panes', 'loadOn', '(run, host) => ({ ...real(run, host), panes: 0 })'],
  [
    15,
    'a pane that was given up takes no room',
    'loadOn',
    '(run, host) => real({ ...run, hosts: { ...run.hosts, leftovers: new Map() } }, host)',
  ],
  [15, 'work falls back to this machine', 'placeFor', `(...given) => real(...given) ?? 'local'`],
  [15, 'a pin is overlooked', 'placeFor', '(run, unit, role) => real(run, { ...unit, task: {} }, role)'],
  [15, 'a repair goes to any host', 'homeOf', '() => null'],
  [15, 'a clock ends what is out of reach', 'reachableAttempts', '(run) => run.live.values()'],
  [
    15,
    'a closure is believed across a broken link',
    'INPUTS.closure',
    'ofLive((step, attempt, closure) => closureTried(step, { ...attempt, host: undefined, link: undefined }, closure))',
  ],
  [15, 'a check waits for its link', 'cutOffChecks', '() => {}'],
  [15, 'nobody is told of a host', 'hostAttention', '() => []'],
  [15, 'a builder joins one that was given up', 'unsalvagedOn', '() => []'],
  [15, 'nothing is salvaged', 'hostEffects', '() => []'],
  [
    15,
    'a new run forgets what was given up',
    'carryHosts',
    '(step, old) => real(step, { ...old, hosts: newHosts() })',
  ],
  [15, 'the branch follows an attempt that was given up', 'isFenced', '() => false'],
];

test.each(FAULTS)(
  'promise %i is seen to break when %s',
  { timeout: 600_000 },
  (promise, _, name, replacement) => {
    const { HOSTED, failures, describeFailure } = loadSimulation(
      `${name} = ((real) => ${replacement})(${name});`,
    );
    let said = '';
    // One fault can break several promises, and a seed stops at the first.
    for (const failure of promise === 15 ? failures(HOSTED, 2000, new Set(), HOSTED) : failures(1, 5000)) {
      said = describeFailure(failure);
      if (said.includes(`promise ${promise} is broken`)) break;
    }

    expect(said).toMatch(new RegExp(`^Seed (\\d+): promise ${promise} is broken: .*--replay \\1$`, 's'));
  },
);
