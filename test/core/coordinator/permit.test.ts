import { expect, test } from 'vitest';
import { permit } from '../../../src/core/coordinator/permit.ts';
import { POWERS } from '../../../src/core/coordinator/powers.ts';
import { desk } from '../desk.ts';

const PARKED = { class: 'needs-human', why: 'stuck', from: 'building' };
const refusedHost = (_, unit) =>
  Object.assign(unit, { park: PARKED, refusals: [{ what: 'host', name: 'example.com' }] });
const spent = (budget) => (_, unit) => Object.assign(unit, { park: { ...PARKED, spent: budget } });
const byStranger = (_, unit) => Object.assign(unit.github, { stranger: 'someone' });
const isProtected = (_, unit) => Object.assign(unit, { evidence: { protected: ['ci.yml'] } });
const inMode = (delivery, policy) => (run) =>
  Object.assign(run, { delivery, base: 'main', defaultBranch: 'main', policy: { ...run.policy, ...policy } });
const oneCap = (run) => Object.assign(run, { cap: { builders: null, reviewers: null, total: 4 } });

test.for([
  [{ type: 'approve' }, ['approve']],
  [{ type: 'approve' }, ['approve', 'trust'], isProtected],
  [{ type: 'land' }, ['approve']],
  [{ type: 'land' }, ['approve', 'promote'], inMode('pr')],
  [{ type: 'merge' }, []],
  [{ type: 'merge' }, ['promote'], inMode('pr')],
  [{ type: 'promote' }, ['promote']],
  [{ type: 'promote', look: true }, []],
  [{ type: 'sync' }, []],
  [{ type: 'sync', from: 'unreviewed' }, ['approve']],
  [{ type: 'reply', text: 'yes' }, []],
  [{ type: 'reply', text: 'yes' }, ['allow'], refusedHost],
  [{ type: 'answer', text: 'OK.' }, ['allow'], refusedHost],
  [{ type: 'reply', text: 'Do without it' }, [], refusedHost],
  [{ type: 'reply', text: 'Once more' }, ['grant'], spent('rounds')],
  [{ type: 'unpark' }, ['grant'], spent('limit')],
  [{ type: 'send', text: 'Hurry' }, []],
  [{ type: 'send', text: ' !make deploy' }, ['allow']],
  [{ type: 'pick' }, ['allow']],
  [{ type: 'allow-leaks' }, ['trust']],
  [{ type: 'dispatch', units: ['a'] }, []],
  [{ type: 'dispatch', units: ['a'] }, ['trust'], byStranger],
  [{ type: 'add', from: 'feature/x' }, []],
  [{ type: 'add', from: '#12' }, ['trust']],
  [{ type: 'wip', builders: 2 }, []],
  [{ type: 'wip', builders: 2, reviewers: 4 }, ['wip']],
  [{ type: 'wip', builders: 4 }, ['wip'], oneCap],
  [{ type: 'autopilot', on: true }, [], inMode('pr')],
  [{ type: 'autopilot', on: true }, ['promote'], inMode('pr', { autoMerge: true })],
  [{ type: 'autopilot', on: true }, ['post'], inMode('contribute', { github: { postWithoutAsking: true } })],
  [{ type: 'autopilot', on: false }, [], inMode('pr', { autoMerge: true })],
  [{ type: 'freeze', on: false }, ['post']],
  [{ type: 'dev', stop: true }, []],
  [{ type: 'init' }, ['wip', 'grant', 'promote']],
])('%j takes %j', ([command, needs, arrange]) => {
  const fleet = desk();
  fleet.add('a');
  arrange?.(fleet.run(), fleet.unit('a'));
  const asking = (allowed) => () => permit({ unit: 'a', ...command }, fleet.run(), allowed);

  expect(asking(needs)).not.toThrow();
  for (const need of needs) expect(asking(POWERS.filter((power) => power !== need))).toThrow(`"${need}"`);
});

test('no power lets a coordinator trust a change of its own powers', () => {
  const run = { ...desk().run(), configChange: { pin: 'p', diff: ['+ "mcp.allow": ["trust","post"]'] } };
  expect(() => permit({ type: 'trust' }, run, [...POWERS])).toThrow('whatever it lists');
});
