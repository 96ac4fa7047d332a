import { expect, test } from 'vitest';
import { faultOf } from '../../../src/core/goals/check.ts';
import { graphRows } from '../../../src/core/goals/graph.ts';
import { workersOf } from '../../../src/core/lookup.ts';
import { desk } from '../desk.ts';

const task = (id, ...after) => ({ id, title: `Do ${id}`, after });
const TWO = [task('api'), task('page', 'api')];

function planning(options = {}) {
  const fleet = desk(options);
  fleet.command('plan', { unit: 'goal', task: { prompt: 'pin', title: 'a goal' } });
  const stored = { prompt: 'pin', title: 'a task', listed: [], given: [], fix: false, verification: [] };
  return {
    ...fleet,
    planner: () => workersOf(fleet.unit('goal'))[0],
    propose: (tasks, id = 'goal') => fleet.report(id, { kind: 'proposed', plan: { tasks } }),
    converse: () => fleet.report('goal', { kind: 'hook', reason: 'launch', conversation: 'talk' }),
    accept(unit = 'goal', version = fleet.unit(unit).proposal.version) {
      const tasks = fleet.unit(unit).proposal.plan.tasks.map((each) => ({ ...each, task: stored }));
      fleet.command('accept', { unit, version, tasks });
    },
  };
}

test('a planner takes a slot of the reviewers, and its proposal holds none', () => {
  const fleet = planning({ reviewerSlots: 1 });
  fleet.command('plan', { unit: 'other', task: { prompt: 'pin', title: 'another' } });
  expect([...fleet.run().live.keys()]).toEqual(['goal.planner.1']);
  fleet.propose(TWO);
  expect([...fleet.run().live.keys()]).toEqual(['other.planner.1']);
  expect(fleet.needs()).toEqual(['proposal goal']);
});

test('nothing is queued before an accept, under autopilot or by a yes', () => {
  const fleet = planning();
  fleet.autopilot();
  fleet.propose(TWO);
  fleet.wait(10_000);
  expect(fleet.run().outcome).toBe(null);
  fleet.command('reply', { unit: 'goal', text: 'yes' });
  expect(fleet.states()).toEqual({ goal: 'planning' });
  expect(() => fleet.accept()).toThrow('is to propose again');
  fleet.propose(TWO);
  fleet.accept();
  expect(fleet.states()).toEqual({ goal: 'accepted', api: 'building', page: 'queued' });
  expect(() => fleet.accept()).toThrow('accepted already');
});

test('an accept and an edit are for the version that was shown', () => {
  const fleet = planning();
  fleet.propose(TWO);
  const { version } = fleet.unit('goal').proposal;
  fleet.command('revise', { unit: 'goal', plan: { tasks: [task('api')] } });
  expect(() => fleet.accept('goal', version)).toThrow(`not ${version}`);
  expect(() => fleet.command('revise', { unit: 'goal', version, plan: { tasks: TWO } })).toThrow(
    `not ${version}`,
  );
  fleet.accept();
  expect(fleet.states()).toEqual({ goal: 'accepted', api: 'queued' });
});

test.each([
  [[], 'no task'],
  [[task('a', 'b'), task('b', 'a')], 'a after b after a'],
  [[task('a', 'nobody')], 'no such task'],
  [[task('a', 'goal')], 'no such task'],
  [[task('a'), task('A')], 'A is taken'],
  [[task('Goal')], 'Goal is taken'],
  [[task('a b')], 'such as a-b'],
])('a faulty proposal is not accepted, even if it got past the worker command: %j', (tasks, cause) => {
  const fleet = planning();
  fleet.propose(tasks);
  expect(faultOf(fleet.run(), { tasks })).toContain(cause);
  expect(() => fleet.accept()).toThrow('Nothing was queued');
  expect(fleet.states()).toEqual({ goal: 'proposed' });
});

test('a reply goes on in the conversation, and a respawn does not', () => {
  const fleet = planning();
  fleet.converse();
  fleet.propose(TWO);
  fleet.command('reply', { unit: 'goal', text: 'Smaller' });
  expect(fleet.planner().resumes).toBe('goal.planner.1');
  fleet.propose(TWO);
  fleet.command('respawn', { unit: 'goal' });
  expect(fleet.planner().resumes).toBe(null);
  fleet.command('close', { unit: 'goal' });
  expect(fleet.states()).toEqual({ goal: 'proposed' });
});

test('a reply that a planner had not heard when it reported is not lost', () => {
  const fleet = planning();
  fleet.converse();
  fleet.command('reply', { unit: 'goal', text: 'Smaller', typed: true });
  fleet.propose(TWO);
  expect(fleet.planner().resumes).toBe('goal.planner.1');
  fleet.propose(TWO);
  expect(fleet.states()).toEqual({ goal: 'proposed' });
});

test('a stopped goal gets no builder, and resume plans it again', () => {
  const fleet = planning();
  fleet.command('stop');
  fleet.autopilot();
  expect(fleet.states()).toEqual({ goal: 'unplanned' });
  expect(() => fleet.dispatch('goal')).toThrow('cannot be dispatched');
  expect(() => fleet.add('late', { after: ['goal'] })).toThrow('a goal is never merged');
  fleet.command('resume');
  expect(fleet.planner().key).toBe('goal.planner.2');
});

test('a planner that dies is started again until its budget is spent, and a decline ends the run', () => {
  const fleet = planning({ limits: { attempts: 2 } });
  fleet.die('goal', 'one');
  fleet.die('goal', 'two');
  expect(fleet.needs()).toEqual(['budget goal']);
  fleet.command('decline', { unit: 'goal' });
  expect([fleet.states(), fleet.run().outcome]).toEqual([{ goal: 'declined' }, 'DRY']);
});

test("a builder proposes and goes on, and the proposal outlives its unit's run", () => {
  const fleet = planning();
  fleet.command('decline', { unit: 'goal' });
  fleet.add('api');
  fleet.dispatch('api');
  fleet.propose([task('first')], 'api');
  fleet.propose([task('docs', 'api')], 'api');
  expect(fleet.states()).toEqual({ goal: 'declined', api: 'building', 'api-further': 'proposed' });
  fleet.build('api');
  fleet.merge('api');
  fleet.nextRun();
  expect(fleet.needs()).toEqual(['proposal api-further']);
  fleet.accept('api-further');
  expect(fleet.states()).toEqual({ 'api-further': 'accepted', docs: 'queued' });
});

test('a narrow graph gives up titles, and keeps what each unit waits for', () => {
  const long = { ...task('page', 'api'), title: 'word '.repeat(30) };
  const [, { line }] = graphRows([task('api'), long], 60);
  expect(line).toMatch(/^2 ─ page .*… · after api$/);
  expect(line).toHaveLength(60);
});
