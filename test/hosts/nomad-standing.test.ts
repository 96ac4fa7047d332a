import { expect, test } from 'vitest';
import { standingOf } from '../../src/hosts/nomad/standing.ts';

const job = { ID: 'job', Status: 'running', Stop: false };
const allocation = (ID, ClientStatus, more = {}) => ({
  ...{ ID, JobID: 'job', NodeID: 'n', NodeName: 'ant', CreateIndex: 1, ClientStatus, DesiredDescription: '' },
  ...more,
});
const standing = (allocations, known = undefined) =>
  standingOf({ jobs: [job], allocations, blocked: [] }, 'job', known);

test.each([
  ['pending', 'starting'],
  ['running', 'running'],
  ['unknown', 'away'],
  ['a status of a later Nomad', 'away'],
  ['complete', 'gone'],
  ['failed', 'gone'],
  ['lost', 'gone'],
])('an allocation that is %s is %s', (status, is) => {
  expect(standing([allocation('a', status)]).is).toBe(is);
});

test('an allocation that replaces the first does not stand in for it', () => {
  const second = allocation('b', 'running', { CreateIndex: 2 });
  expect(standing([second, allocation('a', 'lost')]).is).toBe('gone');
  expect(standing([second], 'a').is).toBe('gone');
});

test("a task's own exit says why it ended", () => {
  const Events = [{ Type: 'Terminated', DisplayMessage: 'Exit Code: 71', ExitCode: 71 }];
  expect(standing([allocation('a', 'failed', { TaskStates: { panefleet: { Events } } })]).why).toBe(
    "its allocation on ant is failed: it cannot write to its user's home",
  );
});
