import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createJournal } from '../../src/storage/journal.ts';
import { openStore } from '../../src/supervisor/store.ts';
import { USUAL_POLICY } from '../simulation/model/setup.ts';
import { scratch } from '../support/repo.ts';

const MINUTE = 60_000;

/** A real store with a builder that may work for two minutes, under clocks that the test moves. */
function builderOnTheClock() {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const file = join(scratch(), 'journal.jsonl');
  const start = {
    id: 'test',
    ledger: '',
    base: 'base',
    defaultBranch: 'main',
    forkPoint: '',
    t0: '',
    source: '',
    delivery: 'local',
  };
  const policy = { ...USUAL_POLICY, limits: { ...USUAL_POLICY.limits, attemptMinutes: 2 } };
  const cap = { builders: 1, reviewers: 1, total: null };
  createJournal(
    file,
    { type: 'run-started', start, policy, cap, baseSha: '' },
    { at: Date.now(), events: [] },
  );
  let store = openStore(file);
  onTestFinished(() => store.close());
  const task = { prompt: 'pin', title: 'a task', listed: [], given: [], fix: false, verification: [] };
  for (const command of [
    { type: 'add', unit: 'api', after: [], task },
    { type: 'dispatch', units: ['api'] },
  ])
    store.feed({ type: 'command', command, by: 'ada' });
  store.feed({
    type: 'launched',
    attempt: 'api.builder.1',
    pane: { id: '%1', marker: '', pid: 1, startedAt: '' },
  });
  return {
    restart() {
      store.close();
      store = openStore(file);
    },
    /** Lets seconds pass, each with `meanwhile`, until the builder is closed or `most` are over. Returns how many. */
    work(most, meanwhile = () => {}) {
      let seconds = 0;
      for (; seconds < most && !store.run.live.get('api.builder.1').end; seconds++) {
        vi.advanceTimersByTime(1000);
        meanwhile();
        store.feed({ type: 'tick' });
      }
      return seconds;
    },
  };
}

const setClock = (ms) => vi.setSystemTime(Date.now() + ms);

test.for([
  ['back', -10],
  ['forward', 10],
])('a clock that is set %s moves no limit', ([, minutes]) => {
  const { work } = builderOnTheClock();
  work(60);

  setClock(minutes * MINUTE);

  expect(work(1000)).toBe(60);
});

test('nor does one that is set back a little at a time', () => {
  expect(builderOnTheClock().work(1000, () => setClock(-500))).toBe(120);
});

test('nor one that is set back while no supervisor runs', () => {
  const { work, restart } = builderOnTheClock();

  setClock(-10 * MINUTE);
  restart();

  expect(work(1000)).toBe(120);
});
