import type { Mode } from '../../../src/core/delivery/modes.ts';
import type { Effect } from '../../../src/core/effects.ts';
import type { InputOf } from '../../../src/core/inputs.ts';
import type { Cap, Policy, Stall } from '../../../src/core/records.ts';
import type { Role } from '../../../src/core/roles.ts';
import type { Attempt, Run } from '../../../src/core/state.ts';
import type { Watch } from '../promises/watch.ts';
import { type Dice, diceFrom } from './dice.ts';
import { newGit } from './git.ts';
import { newHub } from './github/hub.ts';
import { newFarm, type Site } from './hosts/sites.ts';

export type Report = InputOf<'reported'>['report'];

/** The task as a worker's prompt stated it. */
export type Brief = { prompt: string; criteria: { id: string; text: string }[] };

/** A pane as it really is, whatever the journal says. */
export type Pane = {
  marker: string;
  key: string;
  unit: string;
  role: Role;
  agent: string;
  branch: string;
  /** Absent on this machine. */
  site?: Site;
  sha: string | null;
  brief: Brief;
  /** tmux lists it. */
  listed: boolean;
  /** Its agent runs. */
  running: boolean;
  /** For how many more closures some process of it survives. With 1, it dies at the next. */
  strays: number;
  fenced: boolean;
  exit: { signal: string | null; lastLines: string[] } | null;
  spool: Report[];
  /** Its worker_done. */
  final: Report | null;
  stall: Stall | null;
  question: string | null;
  usd: number;
  worked?: boolean;
};

/** An effect under way. Each `yield` is a point where anything may happen; `yield 'blocked'` is a wait. */
export type Work = Generator<'blocked' | undefined, void, void>;
export type Job = {
  id: string;
  effect: Effect;
  calledOff: boolean;
  severed?: boolean;
  steps: number;
  work: Work;
};

/** All that a crash takes. */
export type Supervisor = {
  run: Run;
  lanes: Map<string, Job>;
  /** A comparison of the branches with the journal, on its way. */
  look: Work | null;
  /** The machine slept, and no input has come since. */
  sleptMs: number;
  stopping: boolean;
};

export type Setup = { cap: Cap; policy: Policy; delivery: Mode };

export type World = ReturnType<typeof newWorld>;

export function newWorld({ cap, policy, delivery }: Setup) {
  return {
    dice: diceFrom(0) as Dice,
    now: Date.UTC(2027, 0, 5),
    /** The time for which the machine has been awake. */
    awake: 0,
    git: newGit(),
    hub: newHub(),
    farm: newFarm(),
    /** Agents may propose units. */
    hasGoals: false,
    base: '',
    baseCheckedOut: false,
    /** Those of which anything is left, by marker. */
    panes: new Map<string, Pane>(),
    /** The ledger's header and panefleet.json, as saved. */
    header: cap as Cap | null,
    policy,
    delivery,
    /** What every pane of an agent dies of. */
    outages: new Map<string, string>(),
    /** By branch: where it stood when a person began to commit in its worktree, then their commits. */
    handMade: new Map<string, string[]>(),
    /** Something that the checks need. */
    serviceDown: false,
    /** How likely a worker or a tool is to misbehave, each time that it could. */
    trouble: 0,
    journal: [] as string[],
    supervisor: null as Supervisor | null,
    /** The supervisor crashes once at every point of these effects. */
    fragile: [] as string[],
    crashedAt: new Set<string>(),
    /** Counts names, so that each is new. */
    named: 0,
    watches: [] as Watch[],
    /** What happened at least once, so that a test can tell what the seeds reach. */
    reached: new Set<string>(),
    trace: null as ((line: string) => void) | null,
  };
}

export const isAlive = ({ running, strays }: Pane): boolean => running || strays > 0;

/** Those that were given up can land nothing, and are the business of promise 15. */
export const livePanes = (world: World): Pane[] =>
  [...world.panes.values()].filter((pane) => isAlive(pane) && !world.farm.givenUp.has(pane.marker));

export const markerOf = (run: Run, { key }: Pick<Attempt, 'key'>): string => `${run.id}/${key}`;

export const fresh = (world: World, noun: string): string => `${noun}${++world.named}`;

export const misbehaves = (world: World, weight = 1): boolean => world.dice.chance(world.trouble * weight);
