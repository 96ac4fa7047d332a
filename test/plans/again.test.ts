import fc from 'fast-check';
import { expect, test } from 'vitest';
import { graphLines } from '../../src/core/plans/lines.ts';
import { orderPlan } from '../../src/core/plans/order.ts';
import { placePlan } from '../../src/core/plans/place.ts';
import { NOTHING, reading } from './reading.ts';

/** Imports one text of a file, and then another. */
function again(file, before, after, changes = {}) {
  const { imported, fresh } = reading({ [file]: before });
  const units = fresh.map(({ id }) => id);
  const placed = placePlan(reading({ [file]: after }).plan, {
    ...NOTHING,
    imported,
    units,
    unfinished: units,
    ...changes,
  });
  return {
    ...placed,
    graph: placed.fresh.map(({ id, title, after }) => [`${id} ${title}`, ...after].join(' < ')),
  };
}

const list = (...items) =>
  items.map((item) => (item.startsWith('[') ? `- ${item}\n` : `- [ ] ${item}\n`)).join('');

test('a checklist that was reordered and ticked gives only what is new', () => {
  const placed = again(
    'a.md',
    list('Fix the door bell', 'Paint', 'Paint'),
    list('Fix the door bell again', '[x] Paint', '**Fix** the door bell', 'Paint'),
  );
  expect(placed).toMatchObject({ graph: ['fix-door-bell-2 Fix the door bell again'], overtaken: ['paint'] });
});

test('tasks that were numbered anew are known by their titles, and retitled ones by their ids', () => {
  const before = list('T001 Dig', 'T002 Sow', 'T003 Reap');
  expect(again('a.md', before, list('T001 Dig', 'T002 Rake', 'T003 Sow', 'T004 Reap')).graph).toEqual([
    'T002-2 Rake < T001',
  ]);
  expect(again('a.md', before, list('T001 Dig', 'T002 Sow beans'))).toMatchObject({
    graph: [],
    retitled: ['T002'],
  });
  expect(again('a.md', before, list('T001 Sail')).graph).toEqual(['T001-2 Sail']);
});

test('a dropped task stays dropped, and what would wait for it waits for what came before', () => {
  const changes = { units: ['T001'], dropped: ['T002'] };
  const placed = again(
    'a.md',
    list('T001 Dig', 'T002 Sow'),
    list('T001 Dig', 'T002 Sow', 'T003 Reap'),
    changes,
  );
  expect(placed).toMatchObject({ graph: ['T003 Reap < T001'], missed: ['T002'] });
});

test('units that have not begun wait for a task that was put before them, unless that makes a cycle', () => {
  const before = list('T001 Dig', 'T002 Sow', 'T003 Reap');
  const after = list('T001 Dig', 'T004 Rake', 'T002 Sow', 'T003 Reap');
  const [sow, reap] = [
    { id: 'T002', after: ['T001'] },
    { id: 'T003', after: ['T002'] },
  ];
  expect(again('a.md', before, after, { unbegun: [sow, reap] })).toMatchObject({
    delayed: [{ id: 'T002', after: ['T004'] }],
    ahead: [],
  });
  expect(again('a.md', before, after, { unbegun: [reap] })).toMatchObject({
    delayed: [{ id: 'T003', after: ['T004'] }],
    ahead: ['T002'],
  });
  const turned = list('T001 Dig', 'T003 Reap', 'T004 Rake', 'T002 Sow');
  expect(again('a.md', before, turned, { unbegun: [sow, reap] })).toMatchObject({
    delayed: [],
    ahead: ['T002'],
  });
});

test('a file that was moved is the same plan, and a copy or one with few of its titles is another', () => {
  const { imported } = reading({ 'old.md': list('Dig', 'Sow', 'Reap') });
  const memory = { ...NOTHING, others: [{ name: 'old.md', imported }] };
  const fresh = (text, ...there) =>
    placePlan(reading({ 'new.md': text }).plan, memory, {
      isThere: (name) => there.includes(name),
    }).fresh.map(({ id }) => id);
  expect(fresh(list('Dig', 'Sow', 'Sail'), 'new.md')).toEqual(['sail']);
  expect(fresh(list('Dig', 'Sow'), 'new.md', 'old.md')).toEqual(['dig', 'sow']);
  expect(fresh(list('Dig', 'Sail'), 'new.md')).toEqual(['dig', 'sail']);
});

test('a task that was split after its import is not built twice', () => {
  const placed = again('a.md', list('1. Dig'), list('1. Dig', '1.1 Left', '1.2 Right', '2. Sow'));
  expect(placed.graph).toEqual(['2 Sow < 1']);
});

test('any graph without a cycle is put in order, and a second import of it in any order adds nothing', () => {
  const graphs = fc
    .array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 12 })
    .map((links) =>
      links.map((to, at) => ({
        id: `t${at}`,
        title: `t${at % 3}`,
        at: '',
        after: at ? to.map((n) => `t${n % at}`) : [],
      })),
    )
    .chain((tasks) => fc.shuffledSubarray(tasks, { minLength: tasks.length }));
  fc.assert(
    fc.property(graphs, (tasks) => {
      const plan = { name: 'p', identity: 'id', background: '', tasks };
      const { fresh, imported } = placePlan(plan, NOTHING);
      const units = fresh.map(({ id }) => id);
      expect(units).toHaveLength(tasks.length);
      for (const [at, { after }] of fresh.entries())
        expect(units.slice(0, at)).toEqual(expect.arrayContaining(after));
      expect(
        placePlan({ ...plan, tasks: tasks.toReversed() }, { ...NOTHING, imported, units }).fresh,
      ).toEqual([]);
    }),
  );
});

test('a long chain needs no deep stack, and a long cycle is named in a line', () => {
  const tasks = Array.from({ length: 10_000 }, (_, at) => ({
    id: `t${at}`,
    after: [`t${(at + 1) % 10_000}`],
  }));
  expect(() => orderPlan(tasks)).toThrow(/t9 after 9989 more after t9999 after t0\./);
  expect(orderPlan(tasks.slice(1), () => true)[0].id).toBe('t9999');
});

test('a graph is drawn in waves', () => {
  const tasks = [
    { id: 'a', title: 'Dig' },
    { id: 'bb', title: 'Sow', after: ['a'], criteria: ['x'] },
    { id: 'c', title: 'Rest' },
  ];
  expect(graphLines(tasks)).toEqual(['1 ┬ a   Dig', '  └ c   Rest', '2 ─ bb  Sow · 1 criterion · after a']);
});
