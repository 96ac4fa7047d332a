import { expect, test } from 'vitest';
import { reading } from './reading.ts';

const job = (id, more = {}) => ({ id, title: `Job ${id}`, status: 'pending', ...more });

test("task-master's subtasks are the units, and stand in for their task", () => {
  const tasks = [
    job(1, { status: 'cancelled', subtasks: [job(1), job(1)] }),
    job(2, {
      dependencies: [1, 3],
      details: 'Use a queue',
      subtasks: [job(1), job(2, { dependencies: [1], testStrategy: 'Flood it' })],
    }),
    job('3'),
    job(4, {
      dependencies: ['2'],
      subtasks: [job(1, { status: 'done' }), job(2, { dependencies: ['4.1'] })],
    }),
    job(5, { status: 'deferred' }),
    job(6, { dependencies: [5] }),
  ];
  for (const content of [{ tasks }, { master: { tasks } }]) {
    const { graph, later, task, prompt } = reading({ 'tasks.json': content });
    expect([graph, later]).toEqual([
      ['3', '2.1 < 3', '2.2 < 2.1', '4.2 < 2.2'],
      ['5', '6'],
    ]);
    expect(task('2.2').criteria).toEqual(['Flood it']);
    expect(prompt('2.2')).toContain('Use a queue');
  }
});

test('the tag is the one that is named, or current, or master', () => {
  const list = { tasks: [job(1)] };
  const files = { 'tasks/tasks.json': { master: list, ui: list } };
  const current = { ...files, 'state.json': { currentTag: 'ui' } };
  expect(reading(files)).toMatchObject({ graph: ['1'], notes: [expect.stringContaining('--tag: ui')] });
  expect(reading(current).graph).toEqual(['ui-1']);
  expect(reading(current, { tag: 'master' }).graph).toEqual(['1']);
  expect(reading({ 'tasks.json': { api: list, ui: list } }).graph).toEqual(['api-1', 'ui-1']);
  expect(() => reading(files, { tag: 'db' })).toThrow('Its tags: master, ui');
});

test("ralph's stories follow each other by priority", () => {
  const story = (id, priority, passes) => ({
    id,
    title: id,
    priority,
    passes,
    acceptanceCriteria: [`${id} works`],
  });
  const userStories = [story('US-3', 3, false), story('US-2', 2, true), story('US-1', 1, false)];
  const { graph, task, plan } = reading({ 'prd.json': { branchName: 'ralph/bees', userStories } });
  expect([graph, task('US-3').criteria, plan.name]).toEqual([
    ['US-1', 'US-3 < US-1'],
    ['US-3 works'],
    'prd.json (ralph/bees)',
  ]);
});

test("of beads' links only those that block count, and an epic is built as its children", () => {
  const bead = (id, links = {}, more = {}) => {
    const dependencies = Object.entries(links).map(([depends_on_id, type]) => ({ depends_on_id, type }));
    return JSON.stringify({ id, title: id, status: 'open', issue_type: 'task', dependencies, ...more });
  };
  const lines = [
    bead('b-e', { 'b-a': 'blocks', 'b-e.1': 'blocks' }, { issue_type: 'epic' }),
    bead('b-e.1', { 'b-gone': 'related' }, { acceptance_criteria: '- One\n- Two' }),
    bead('b-c', { 'b-e': 'parent-child', 'b-x': 'blocks' }),
    bead('b-a', {}, { priority: 1 }),
    bead('b-z', { 'b-e': 'blocks' }),
    bead('b-z.1'),
    bead('b-x', { 'b-gone': 'blocks' }, { status: 'closed' }),
    bead('b-d', {}, { status: 'deferred' }),
  ];
  const { graph, task, later } = reading({ 'issues.jsonl': `${lines.join('\n')}\n\n` });
  expect(graph).toEqual(['b-a', 'b-e.1 < b-a', 'b-c < b-a', 'b-z.1', 'b-z < b-e.1 < b-c < b-z.1']);
  expect([task('b-e.1').criteria, later]).toEqual([['One', 'Two'], ['b-d']]);
  expect(() => reading({ 'issues.jsonl': `${lines[3]}\n<<<<<<< HEAD` })).toThrow(
    'issues.jsonl:2: this is not JSON',
  );
});

test('our own ids become names that a branch can have', () => {
  const tasks = [
    { id: '../é x', title: 'a', after: ['A'] },
    { id: 'A', title: 'b' },
    { id: 'a', title: 'c' },
    { id: '漢', title: 'd' },
  ];
  expect(reading({ 'p.json': { tasks } }).graph).toEqual(['A', 'e-x < A', 'a-2', 'task']);
});

test.each([
  ['{"tasks": [\n{"id": "a",\n"title": "b",\n"afer": []}]}', /p.json:4: tasks.0: .*"afer"/],
  ['{"tasks": [\n{"id": "a"}]}', /p.json:2: tasks.0.title/],
  ['{"tasks": [\n{"id": "a", "title": "b", "after": ["a"]}]}', /a \(p.json:2\) comes after itself/],
  ['{"tasks": [\n', /p.json:2: this is not JSON/],
  ['{"name": "shop"}', /has no "tasks"/],
  ['['.repeat(100_000), /nested too deeply/],
])('bad JSON %# is refused', (text, message) => {
  expect(() => reading({ 'p.json': text })).toThrow(message);
});
