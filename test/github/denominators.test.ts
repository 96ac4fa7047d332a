import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evolve, newRun } from '../../src/core/evolve/evolve.ts';
import { modelWorld } from '../support/github/world.ts';

const pick = ([...items], n) => items[n % items.length];
const unitAt = ({ run }, n) => pick(run.units.keys(), n) ?? 'none';

/** Each with its weight, and what it does given a number to choose with. */
const ACTS = {
  work: [30, (world, n) => [n, n >> 3, n >> 6].forEach(world.perform)],
  openIssue: [2, (world) => world.openIssue()],
  closeIssue: [1, (world, n) => world.issues.delete(pick(world.issues, n))],
  rival: [2, (world, n) => world.openPull({ closes: [pick(world.issues, n)], ours: false })],
  mention: [1, (world) => world.openPull({ closes: [], ours: false })],
  closeRival: [
    1,
    (world, n) => pick(world.pulls.values(), n)?.ours || world.pulls.delete(pick(world.pulls.keys(), n)),
  ],
  import: [2, (world) => world.importAll()],
  freeze: [3, (world, n) => world.command({ type: 'freeze', on: n % 3 === 0 })],
  post: [3, (world, n) => world.command({ type: 'post', unit: unitAt(world, n), yes: n % 5 > 0 })],
  alternative: [
    1,
    (world, n) => world.command({ type: 'alternative', unit: unitAt(world, n), why: 'Better' }),
  ],
  park: [
    1,
    (world, n) => world.command({ type: 'park', unit: unitAt(world, n), class: 'out-of-scope', why: 'No' }),
  ],
  unpark: [1, (world, n) => world.command({ type: 'unpark', unit: unitAt(world, n) })],
};

const acts = fc.array(
  fc.tuple(
    fc.oneof(...Object.entries(ACTS).map(([name, [weight]]) => ({ weight, arbitrary: fc.constant(name) }))),
    fc.noBias(fc.nat(511)),
  ),
  { maxLength: 60, size: 'max' },
);

test.each(['local', 'pr', 'contribute'])(
  'under %s, both denominators are counted and acted on',
  (delivery) => {
    const met = new Set();
    fc.assert(
      fc.property(acts, (played) => {
        const world = modelWorld(delivery);
        world.onStep = promiseKeeper(world, met);
        for (let n = 0; n < 3; n++) world.openIssue();
        world.importAll();
        world.command({ type: 'autopilot', on: true });
        for (const [name, n] of played) ACTS[name][1](world, n);

        // Left alone, with a person who says yes to everything, every run comes to its end.
        for (let n = 0; n < 3000 && !world.run.outcome; n++) {
          if (world.run.github.frozen) world.command({ type: 'freeze', on: false });
          if (n % 5 === 0) world.command({ type: 'post', unit: unitAt(world, n / 5), yes: true });
          world.perform((n * n) % 997);
        }
        expect(world.run.outcome, world.ledger().join('\n')).not.toBe(null);

        const replayed = newRun(world.started, 0);
        for (const event of world.events) evolve(replayed, event, 1);
        expect(replayed).toEqual(world.run);
      }),
      { numRuns: 100 },
    );
    const opens = delivery === 'local' ? [] : ['opened'];
    expect([...met].sort()).toEqual(['closed', 'covered', 'in flight', ...opens]);
  },
);

/** Checks promise 9 after each step, and notes in `met` which of its cases came up. */
function promiseKeeper(world, met) {
  const { run } = world;
  const seenRivals = new Set();
  const approved = new Set();
  let t0 = null;
  let frozen = null;
  let countedSinceMove = null;

  return ({ input, before, events }) => {
    const lines = events.flatMap(({ type, text }) => (type === 'logged' ? text : []));
    if (input.command?.type === 'post' && input.command.yes) approved.add(input.command.unit);
    if (input.count) {
      t0 ??= { issues: world.issues.size, pulls: world.pulls.size };
      expect(run.github.census.now).toEqual({ issues: [...world.issues], pulls: [...world.pulls.keys()] });
      for (const unit of run.units.values()) expectActedOn(unit, before.get(unit.id), lines);
    }
    if (input.type === 'github/published' && !before.get(input.unit).github.pull) {
      met.add('opened');
      expect(frozen).toBe(null);
      const { rivals, directive } = before.get(input.unit).github;
      if (run.delivery === 'contribute') expect(rivals.length === 0 || directive !== null).toBe(true);
    }
    if (run.delivery === 'contribute' && ['github/published', 'github/posted'].includes(input.type)) {
      expect(approved).toContain(input.unit);
    }
    frozen = run.github.frozen;

    if ([...run.units.values()].some(({ id, state }) => before.get(id)?.state !== state))
      countedSinceMove = null;
    else if (input.count) countedSinceMove = { issues: world.issues.size, pulls: world.pulls.size };
    if (lines.some((line) => line.startsWith('DENOMINATORS at the close'))) {
      const compared = (kind, now) => `open at T0 ${t0[kind]}, open now ${now.size},`;
      expect(lines.join('\n')).toMatch(
        new RegExp(
          `close: issues ${compared('issues', world.issues)}.* requests ${compared('pulls', world.pulls)}`,
        ),
      );
    }
    if (run.outcome) expect(countedSinceMove).not.toBe(null);
  };

  function expectActedOn(unit, was, lines) {
    const { issue } = unit.github;
    if (was && ['merged', 'delivered', 'parked'].includes(was.state)) return note(unit);
    if (!world.issues.has(issue) && !was.github.issueClosed) {
      met.add('closed');
      return expect(unit.park?.class).toBe('externally-resolved');
    }
    if (!note(unit)) return;
    if (was?.startSha || was?.state === 'building') {
      met.add('in flight');
      expect(lines.join('\n')).toContain(`RUN-LEVEL INCIDENT: a rival for work in flight, ${unit.id}`);
      if (run.delivery !== 'local') expect(run.github.frozen).not.toBe(null);
    } else {
      met.add('covered');
      expect(unit.park?.class).toBe('externally-covered');
    }
  }

  /** Whether the unit's issue has a rival that no count has shown before. */
  function note({ github: { issue } }) {
    const known = seenRivals.size;
    for (const { number, ours, closes } of world.issues.has(issue) ? world.pulls.values() : []) {
      if (!ours && closes.includes(issue)) seenRivals.add(number);
    }
    return seenRivals.size > known;
  }
}
