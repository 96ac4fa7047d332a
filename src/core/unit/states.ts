export const UNIT_STATES = [
  'triaging',
  'queued',
  'held',
  'building',
  'stopped',
  'verifying',
  'built',
  'reviewing',
  'reviewed',
  'rejected',
  'checking',
  'merging',
  'merged',
  'delivered',
  'answered',
  'planning',
  'unplanned',
  'proposed',
  'accepted',
  'declined',
  'parked',
] as const;
export type UnitState = (typeof UNIT_STATES)[number];

export type Traits = {
  /** What takes it further: a builder yet to start, a worker on it, a judgement of its head, and so on. */
  awaits: 'builder' | 'planner' | 'worker' | 'judgement' | 'decision' | 'remote' | 'nothing';
  /** Its branch has to stay at the head that its builder reported. */
  pinned: boolean;
  /** What a person or another unit may do to it: give it a debt, retire its worktree, and the two commands. */
  allows: ('debt' | 'clean' | 'respawn' | 'reject')[];
  /** Its place on the usual way; `null` beside it. */
  place: number | null;
  /** Where it goes on from after a park: the start of its step. */
  unparksTo: UnitState;
  /** Its legal moves: the usual ones, and the rare. Any state may also be entered anew, or be parked. */
  usual: UnitState[];
  rare: UnitState[];
};

/** A head is overtaken by a moved branch, a failure or an edit. */
const VOIDED: UnitState[] = ['verifying', 'rejected'];
/** A builder's report may be taken in, or a pull request merged by hand, after its unit has been set back. */
const LATE: UnitState[] = ['verifying', 'merged'];

// biome-ignore format: a row for each state
export const STATES: Record<UnitState, Traits> = {
  queued:    { awaits: 'builder',   pinned: false, allows: ['debt', 'clean', 'respawn'],    place: 0,    unparksTo: 'queued',    usual: ['triaging', 'held', 'building', 'planning'], rare: ['verifying', 'proposed'] },
  triaging:  { awaits: 'worker',    pinned: false, allows: ['debt', 'respawn'],             place: null, unparksTo: 'triaging',  usual: ['queued'],                           rare: [] },
  held:      { awaits: 'builder',   pinned: false, allows: ['debt', 'respawn'],             place: 1,    unparksTo: 'held',      usual: ['building'],                         rare: ['queued', 'stopped', 'rejected', 'answered', ...LATE] },
  building:  { awaits: 'worker',    pinned: false, allows: ['respawn'],                     place: 2,    unparksTo: 'held',      usual: ['verifying', 'stopped', 'answered'], rare: ['held', 'rejected'] },
  stopped:   { awaits: 'builder',   pinned: false, allows: ['debt', 'clean', 'respawn'],    place: null, unparksTo: 'stopped',   usual: ['held', 'building'],                 rare: ['rejected', 'answered', ...LATE] },
  verifying: { awaits: 'judgement', pinned: true,  allows: ['respawn'],                     place: 3,    unparksTo: 'verifying', usual: ['built', 'rejected'],                rare: ['held', 'merged'] },
  built:     { awaits: 'decision',  pinned: true,  allows: ['respawn', 'reject'],           place: 4,    unparksTo: 'built',     usual: ['reviewing', 'reviewed'],            rare: [...VOIDED, 'held', 'merged'] },
  reviewing: { awaits: 'judgement', pinned: true,  allows: ['respawn', 'reject'],           place: 5,    unparksTo: 'reviewing', usual: ['reviewed', 'rejected'],             rare: ['verifying', 'built', 'held', 'merged'] },
  reviewed:  { awaits: 'decision',  pinned: true,  allows: ['respawn', 'reject'],           place: 6,    unparksTo: 'reviewed',  usual: ['merging', 'checking', 'delivered'], rare: [...VOIDED, 'held', 'merged'] },
  rejected:  { awaits: 'builder',   pinned: false, allows: ['debt', 'respawn', 'reject'],   place: null, unparksTo: 'rejected',  usual: ['held', 'building'],                 rare: LATE },
  checking:  { awaits: 'remote',    pinned: true,  allows: ['respawn', 'reject'],           place: null, unparksTo: 'checking',  usual: ['merging', 'delivered', 'rejected'], rare: ['verifying', 'reviewed', 'held', 'merged'] },
  merging:   { awaits: 'judgement', pinned: true,  allows: ['reject'],                      place: 7,    unparksTo: 'reviewed',  usual: ['merged', 'rejected'],               rare: ['verifying', 'reviewed', 'checking', 'held'] },
  merged:    { awaits: 'nothing',   pinned: false, allows: ['clean'],                       place: 8,    unparksTo: 'merged',    usual: [],                                   rare: ['verifying'] },
  delivered: { awaits: 'nothing',   pinned: true,  allows: ['clean', 'respawn', 'reject'],  place: null, unparksTo: 'delivered', usual: [],                                   rare: [...VOIDED, 'held', 'checking'] },
  answered:  { awaits: 'nothing',   pinned: false, allows: ['clean', 'respawn'],            place: null, unparksTo: 'answered',  usual: [],                                   rare: ['held'] },
  planning:  { awaits: 'worker',    pinned: false, allows: ['respawn'],                     place: null, unparksTo: 'planning',  usual: ['proposed', 'unplanned'],            rare: ['accepted', 'declined'] },
  unplanned: { awaits: 'planner',   pinned: false, allows: ['respawn'],                     place: null, unparksTo: 'unplanned', usual: ['planning'],                         rare: ['proposed', 'accepted', 'declined'] },
  proposed:  { awaits: 'decision',  pinned: false, allows: ['respawn'],                     place: null, unparksTo: 'proposed',  usual: ['accepted', 'declined', 'planning'], rare: [] },
  accepted:  { awaits: 'nothing',   pinned: false, allows: [],                              place: null, unparksTo: 'accepted',  usual: [],                                   rare: ['planning'] },
  declined:  { awaits: 'nothing',   pinned: false, allows: ['respawn'],                     place: null, unparksTo: 'declined',  usual: [],                                   rare: ['planning', 'proposed', 'accepted'] },
  parked:    { awaits: 'nothing',   pinned: false, allows: ['clean'],                       place: null, unparksTo: 'parked',    usual: [],                                   rare: [] },
};

/** A goal is only ever in these, or parked. No other unit is. */
export const GOAL_STATES: UnitState[] = ['planning', 'unplanned', 'proposed', 'accepted', 'declined'];

export const isGoal = ({ task }: { task: { kind?: string } }): boolean => task.kind === 'goal';

type InState = { state: UnitState };

export const awaits = ({ state }: InState, what: Traits['awaits']): boolean => STATES[state].awaits === what;

export const allows = ({ state }: InState, what: Traits['allows'][number]): boolean =>
  STATES[state].allows.includes(what);

export const isPinned = ({ state }: InState): boolean => STATES[state].pinned;

export const hasEnded = (unit: InState): boolean => awaits(unit, 'nothing');

/** It has come to its end, and was not set aside. */
export const isFinished = (unit: InState): boolean => hasEnded(unit) && unit.state !== 'parked';

export const mayMove = (from: UnitState, to: UnitState): boolean =>
  from === to || STATES[from].usual.includes(to) || STATES[from].rare.includes(to);
