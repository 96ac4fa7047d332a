import fc from 'fast-check';
import { test } from 'vitest';
import { diceFrom } from '../simulation/model/dice.ts';
import { GITHUB_MOVES } from '../simulation/model/github/others.ts';
import { crash } from '../simulation/model/supervisor.ts';
import { MOVES, type MoveName } from '../simulation/moves.ts';
import { begin, end, play } from '../simulation/play.ts';
import { drawViews } from '../simulation/promises/views.ts';
import { ROUTINE } from '../simulation/seeds.ts';

// The simulation's model and checks, with fast-check choosing the moves, so that a failure shrinks to a few.
// Every property checks every promise, and that a refused order changes nothing. They differ in what happens.

const BY_HAND: MoveName[] = ['dispatch', 'dispatch', 'respawn', 'close', 'crash', 'header'];
const JUDGING: MoveName[] = [
  'autopilot',
  'review',
  'approve',
  'reject',
  'merge',
  'edit',
  'grant',
  'park',
  'unpark',
];
const ANY = Object.keys(MOVES) as MoveName[];

function holds(moves: MoveName[], { afterEach = (_world) => {}, numRuns = 100, delivery = 'local' } = {}) {
  const routine = Object.entries(ROUTINE).flatMap(([move, times]) => Array(times).fill(move));
  const move = fc.oneof(
    { arbitrary: fc.constantFrom(...routine), weight: 4 },
    { arbitrary: fc.constantFrom(...moves), weight: 1 },
  );
  // Each move has dice of its own, so that taking one away leaves the others as they were.
  const seed = fc.noShrink(fc.noBias(fc.nat()));
  const story = fc.array(fc.tuple(fc.noBias(move), seed), { maxLength: 400, size: 'max' });
  const property = fc.property(seed, story, (first, steps) => {
    const world = begin(first, delivery);
    for (const [move, seed] of steps) {
      const entries = world.journal.length;
      world.dice = diceFrom(seed);
      play(world, move);
      if (world.supervisor && world.journal.length !== entries) afterEach(world);
    }
    world.dice = diceFrom(first);
    end(world);
    afterEach(world);
  });
  fc.assert(property, { numRuns, seed: 1 });
}

test('any order of dispatch, respawn, done, close, crash and cap edits holds promises 1 to 4', () => {
  holds(BY_HAND);
});

test('with reviews, moved branches, edits, grants, parks and merges, promises 5 to 7 hold', () => {
  holds([...JUDGING, 'dispatch', 'moveBranch', 'moveBase', 'clean', 'config']);
});

test('limits, questions and sleep hold promise 8', () => {
  holds(['autopilot', 'dispatch', 'time', 'time', 'sleep', 'answer', 'grant', 'crash', 'outage']);
});

test('a new run takes over every unfinished unit, park, question and debt', () => {
  holds(['autopilot', 'dispatch', 'time', 'park', 'answer', 'drop', 'stop', 'init', 'init', 'init']);
});

test.each(['pr', 'contribute'])(
  'with rivals, threads and outages on GitHub, %s delivery holds promise 9',
  (delivery) => {
    const onGithub = Object.keys(GITHUB_MOVES) as MoveName[];
    holds([...onGithub, 'autopilot', 'autopilot', 'approve', 'grind', 'grind', 'post', 'crash'], {
      delivery,
    });
  },
);

test('after every decision, the journal replays to the very same state', () => {
  const restart = (world) => {
    crash(world);
    play(world, 'boot');
  };
  holds(ANY, { afterEach: restart, numRuns: 30 });
});

test('every view can be drawn in every state', () => {
  const afterEach = (world) => drawViews(world, world.supervisor.run);
  for (const delivery of ['local', 'pr', 'contribute']) holds(ANY, { afterEach, delivery, numRuns: 25 });
});
