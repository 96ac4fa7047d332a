import type { Mode } from '../../src/core/delivery/modes.ts';
import { GITHUB_MOVES } from './model/github/others.ts';
import { GOAL_MOVES } from './model/goals.ts';
import { HOST_MOVES } from './model/hosts/moves.ts';
import type { World } from './model/world.ts';
import { MOVES, type MoveName } from './moves.ts';
import { begin, end, play } from './play.ts';

const MOVES_A_SEED = 220;
/** Each seed that this divides has hosts. */
export const HOSTED = 5;
/** And each that this divides has goals. */
const PLANNED = 7;
const DELIVERIES: Mode[] = ['contribute', 'local', 'pr', 'local'];

/** What keeps a fleet moving, and how often each comes up. */
export const ROUTINE = {
  effect: 14,
  wholeEffect: 10,
  worker: 10,
  watcher: 10,
  look: 3,
  refresh: 1,
  boot: 4,
  everything: 2,
};

const github = (...names: string[]) => names.map((name) => `github/${name}`);
const RARE_EFFECTS = [
  'tell',
  'await-base',
  'promote',
  'salvage',
  ...github('dequeue', 'post', 'listen', 'fetch-rival', 'confirm'),
];
export const EFFECTS = [
  ...['launch', 'close', 'verify', 'check-base', 'try-clashes', 'make-batch', 'try-merge', 'land', 'retire'],
  ...github('count', 'publish', 'watch', 'merge'),
  ...RARE_EFFECTS,
];

export type Failure = { seed: number; error: Error };

/** Each seed has its own few kinds of trouble: with all of them at once, no unit would ever get far. */
export function simulate(seed: number, trace: World['trace'] = null): World {
  const world = begin(seed, DELIVERIES[seed % DELIVERIES.length] as Mode, trace, seed % HOSTED === 0);
  const { dice } = world;
  world.fragile = dice.chance(0.1) ? EFFECTS : dice.pick([RARE_EFFECTS, RARE_EFFECTS, []]);
  world.hasGoals = seed % PLANNED === 0;
  if (world.hasGoals) play(world, 'plan');
  const share = dice.pick([0.15, 0.3, 0.6]);
  const onGithub = world.hub.numbers > 0 || world.delivery !== 'local';
  const moves = (Object.keys(MOVES) as MoveName[]).filter(
    (move) =>
      (onGithub || !(move in GITHUB_MOVES)) &&
      (world.farm.isUsed || !(move in HOST_MOVES)) &&
      (world.hasGoals || !(move in GOAL_MOVES)),
  );
  const bag = moves.flatMap((move) =>
    Array(ROUTINE[move as keyof typeof ROUTINE] ?? (dice.chance(share) ? dice.pick([1, 1, 2]) : 0)).fill(
      move,
    ),
  );
  if (world.delivery !== 'local')
    bag.push(
      ...Array(5).fill('everything'),
      'grind',
      'post',
      'approve',
      'merge',
      'reviewThread',
      'interrupt',
    );
  if (world.farm.isUsed) bag.push(...Array(6).fill('heartbeat'), 'partition', 'partition', 'heal', 'giveUp');
  if (world.hasGoals) bag.push('accept');
  if (dice.chance(0.4)) bag.push('interrupt', 'interrupt', 'interrupt');
  if (dice.chance(0.7)) play(world, 'autopilot');
  else bag.push('dispatch', 'dispatch', 'review', 'approve', 'merge');
  for (let move = 0; move < MOVES_A_SEED; move++) play(world, dice.pick(bag));
  end(world);
  return world;
}

/** Yields the seeds that fail, as it comes to them. What the others reach is added to `reached`. */
export function* failures(
  first: number,
  count: number,
  reached = new Set<string>(),
  every = 1,
): Generator<Failure> {
  for (let seed = first; seed < first + count * every; seed += every) {
    try {
      for (const what of simulate(seed).reached) reached.add(what);
    } catch (error) {
      yield { seed, error: error as Error };
    }
  }
}

export const describeFailure = ({ seed, error }: Failure): string =>
  `Seed ${seed}: ${error.message}\nTo replay it step by step: npm run simulate -- --replay ${seed}`;
