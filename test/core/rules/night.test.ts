import { expect, test } from 'vitest';
import { withAllowed } from '../../../src/core/allowances.ts';
import { configSchema } from '../../../src/core/config.ts';
import { continuation } from '../../../src/core/prompts/builder.ts';
import { awaitsGoAhead } from '../../../src/core/rules/questions.ts';
import { digest } from '../../../src/core/view/digest.ts';
import { isSettled } from '../../../src/core/view/fleet.ts';
import { AROUND } from '../../simulation/promises/views.ts';
import { desk } from '../desk.ts';

const HOUR = 3_600_000;
const taskOf = (kind) => ({
  prompt: 'pin',
  title: 'a task',
  listed: [],
  given: [],
  fix: false,
  verification: [],
  kind,
});
const last = (at, id) => at.unit(id).attempts.at(-1);
const tell = (at, id, input) => at.feed({ attempt: last(at, id).key, ...input });

function converse(at, id) {
  at.report(id, { kind: 'hook', reason: 'launch', conversation: `talk-${id}` });
  tell(at, id, { type: 'worked' });
}

function heard(at, id) {
  const unit = at.unit(id);
  return continuation(
    unit,
    last(at, id),
    unit.attempts.find(({ key }) => key === last(at, id).resumes),
  );
}

const meetLimit = (at, id, until) =>
  tell(at, id, { type: 'stalled', stall: { kind: 'throttled', detail: 'Weekly limit', limit: true, until } });

test('a question gives up its slot only to work that waits, and its answer goes on in the conversation', () => {
  const at = desk({ builders: 1 });
  at.add('a');
  at.add('later', { after: ['a'] });
  at.autopilot();
  converse(at, 'a');
  at.report('a', { kind: 'ask', question: 'Which store?', options: ['SQLite', 'Postgres'], via: 'tool' });
  expect(at.states().a).toBe('building');

  at.add('b');
  expect(at.states()).toEqual({ a: 'parked', later: 'queued', b: 'building' });
  expect(at.needs()).toEqual(['question a']);

  at.command('answer', { unit: 'a', text: '2' });
  at.build('b');
  expect(heard(at, 'a')).toContain('The answer to your question: Postgres');
  expect(at.unit('a').spent).toEqual({ rounds: 0, failures: 0, deaths: 0, drifts: 0 });
});

test('an agent that cannot be resumed, or has a person at it, keeps its slot', () => {
  const at = desk({ builders: 2 });
  at.add('plain watched next');
  at.autopilot();
  converse(at, 'watched');
  tell(at, 'watched', { type: 'attended', on: true });
  for (const id of ['plain', 'watched']) at.report(id, { kind: 'ask', question: 'Which?' });
  at.wait(29);
  expect(at.states()).toEqual({ plain: 'building', watched: 'building', next: 'queued' });
  at.wait(600);
  expect(at.states().watched).toBe('building');
  tell(at, 'watched', { type: 'attended', on: false });
  at.wait(29);
  expect(at.states().watched).toBe('building');
});

test('a dialog holds no slot, and a yes allows what it asked', () => {
  const at = desk({ builders: 1 });
  at.add('a b');
  at.autopilot();
  converse(at, 'a');
  const refusal = { what: 'command', name: 'make deploy' };
  at.report('a', { kind: 'refused', refusal, asking: true });
  at.stall('a', 'dialog', 'Do you want to proceed?');
  at.wait(0.5);
  expect(at.needs()).toEqual(['refusal a']);

  at.command('answer', { unit: 'a', text: 'Yes.' });
  at.build('b');
  expect(withAllowed(configSchema.parse({}), at.unit('a').allowed).allow).toEqual(['make deploy']);
  expect(heard(at, 'a')).toContain('You may now run make deploy');
});

test('the same dialog before any work pauses the agent, and parks no backlog', () => {
  const at = desk({ builders: 1 });
  at.add('a b c');
  at.autopilot();
  for (const id of ['a', 'b']) {
    at.stall(id, 'dialog', 'Do you trust this folder?');
    at.wait(0.5);
  }
  expect(at.needs()).toEqual(['incident run']);
  expect(Object.values(at.states())).not.toContain('parked');
});

test('units that were refused the same are one item, and one allow takes them on', () => {
  const at = desk();
  const refusal = { what: 'host', name: 'api.example.com' };
  at.add('a b');
  at.add('later', { after: ['a'] });
  at.autopilot();
  for (const id of ['a', 'b']) {
    converse(at, id);
    at.report(id, { kind: 'refused', refusal });
    at.report(id, { kind: 'park', class: 'needs-human', why: 'it needs the API' });
  }
  expect(at.needs()).toEqual(['refusal a']);
  at.command('allow', { refusals: [refusal] });
  expect(at.states()).toEqual({ a: 'building', b: 'building', later: 'queued' });
  expect(last(at, 'b').resumes).toBe('b.builder.1');
});

test('a usage limit parks nothing, starts nothing on its account, and ends by itself', () => {
  const at = desk({
    builders: 2,
    limits: { attempts: 1 },
    agents: { twin: { account: 'maker' } },
    reviewers: ['twin'],
  });
  at.add('a b c');
  at.autopilot();
  converse(at, 'a');
  const until = 1_000_000 + 72 * HOUR;
  meetLimit(at, 'a', until);
  at.build('b');
  at.wait(71 * 60);
  expect(at.run().live.size).toBe(0);
  expect(at.needs()).toEqual([]);
  expect(isSettled(at.run())).toBe(false);

  at.wait(60);
  expect(at.states()).toEqual({ a: 'building', b: 'reviewing', c: 'building' });
  expect(last(at, 'a').resumes).toBe('a.builder.1');
  expect(digest(at.run(), AROUND, 0, until).lost).toEqual([
    { cause: 'the usage limit of maker', ms: 72 * HOUR },
  ]);
});

test('a fallback builds and reviews meanwhile, and keeps the conversation that it began', () => {
  const at = desk({ agents: { maker: { account: 'maker', fallback: 'spare' } }, reviewers: ['maker'] });
  at.add('a');
  at.autopilot();
  converse(at, 'a');
  meetLimit(at, 'a');
  expect(last(at, 'a')).toMatchObject({ agent: 'spare', resumes: null });
  converse(at, 'a');
  at.build('a');
  at.wait(15);
  at.review('a', false);
  expect(at.unit('a').verdicts).toMatchObject([{ by: 'spare', standsInFor: 'maker' }]);
  expect(last(at, 'a')).toMatchObject({ agent: 'spare', resumes: 'a.builder.2' });
  expect(heard(at, 'a')).toContain('spare: too slow');
});

test('a reply that its CLI held back until after done is not lost', () => {
  const at = desk();
  at.add('late early');
  at.dispatch('late early');
  for (const id of ['late', 'early']) {
    converse(at, id);
    at.command('reply', { unit: id, text: 'Use purple', typed: true });
  }
  tell(at, 'early', { type: 'heard', text: 'Use purple' });
  for (const id of ['late', 'early']) at.done(id);
  expect(at.states()).toEqual({ late: 'building', early: 'verifying' });
  expect(heard(at, 'late')).toContain('Use purple');
});

test('a plan outlives stop and init, and a go-ahead is for one plan of one task', () => {
  const at = desk();
  const task = taskOf('plan');
  const propose = (question) => at.report('a', { kind: 'ask', question, via: 'plan' });
  const isAgreed = () => !awaitsGoAhead(at.unit('a'));
  at.command('add', { unit: 'a', after: [], task, dispatch: true });
  propose('First plan');
  at.command('stop');
  at.nextRun();
  expect(at.needs()).toEqual(['plan a']);
  at.command('reply', { unit: 'a', text: 'No. Do not build this.' });
  expect([at.states().a, isAgreed()]).toEqual(['building', false]);

  propose('Second plan');
  at.command('reply', { unit: 'a', text: 'No tests needed, go ahead' });
  expect(isAgreed()).toBe(true);
  at.command('close', { unit: 'a' });
  at.command('edit', { unit: 'a', task: { prompt: 'other', title: 'another', listed: [] } });
  expect(isAgreed()).toBe(false);
});

test('research keeps every answer, in a new run too', () => {
  const at = desk();
  const task = taskOf('research');
  const answer = (summary) => at.report('why', { kind: 'done', sha: 'f'.repeat(40), summary, claims: [] });
  at.command('add', { unit: 'why', after: [], task, dispatch: true });
  at.add('mend', { after: ['why'] });
  answer('DNS');
  at.command('reply', { unit: 'why', text: 'And memory?' });
  answer('Fine');
  at.command('read', { unit: 'why' });
  at.nextRun();
  expect(at.unit('mend').after).toEqual(['why']);
  expect(at.unit('why').research.text).toBe('DNS\n\n> And memory?\n\nFine');
});

test('a pause lifts when that agent works again', () => {
  const at = desk({ builders: 2 });
  at.add('a b');
  at.autopilot();
  for (const id of ['a', 'b']) at.stall(id, 'errored', 'API Error');
  expect(at.run().incidents).toHaveLength(1);
  tell(at, 'a', { type: 'worked' });
  expect(at.run().incidents).toEqual([]);
});

test('limits bind what is paid: not notional dollars, and tokens where there is no price', () => {
  const at = desk({ limits: { runUsd: 5 } });
  at.add('flat unpriced');
  at.autopilot();
  at.report('flat', { kind: 'usage', tokens: 2e9, usd: 900, notional: 900 });
  at.report('unpriced', { kind: 'usage', tokens: 6e7, usd: null, unpriced: 6e7 });
  expect(at.states()).toEqual({ flat: 'building', unpriced: 'parked' });
  expect(at.unit('unpriced').park.why).toContain('limits.attemptTokens');
});

test('a reopened conversation that nobody speaks in is put back, and respawn begins a new one', () => {
  const at = desk();
  at.add('a');
  at.dispatch('a');
  converse(at, 'a');
  at.build('a');
  at.command('reopen', { unit: 'a' });
  expect(heard(at, 'a')).toBe('');
  tell(at, 'a', { type: 'attended', on: true });
  tell(at, 'a', { type: 'attended', on: false });
  at.wait(0.1);
  expect(at.states().a).toBe('verifying');

  at.command('reopen', { unit: 'a' });
  at.feed({ type: 'command', command: { type: 'close', unit: 'a' }, by: 'ada' }, { closes: false });
  tell(at, 'a', { type: 'closure', survivors: [], tip: 'e'.repeat(40) });
  expect([at.unit('a').head.byHand, at.run().incidents]).toEqual([true, []]);

  at.command('respawn', { unit: 'a' });
  expect(last(at, 'a').resumes).toBe(null);
});

test('a person may leave a reopened conversation before its model has answered them', () => {
  const at = desk();
  at.add('a');
  at.dispatch('a');
  converse(at, 'a');
  at.build('a');
  at.command('reopen', { unit: 'a' });
  tell(at, 'a', { type: 'attended', on: true });
  tell(at, 'a', { type: 'attended', on: false });
  tell(at, 'a', { type: 'spoken-to' });
  at.wait(5);
  expect(at.states().a).toBe('building');
});
