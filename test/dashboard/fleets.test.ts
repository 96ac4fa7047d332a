import { expect, test } from 'vitest';
import { forMarked } from '../../src/dashboard/actions/fleets.ts';
import { inboxOf, listOf } from '../../src/dashboard/model/fleets.ts';
import { startingState } from '../../src/dashboard/model/state.ts';
import { openStore } from '../../src/dashboard/store.ts';
import { namesOf } from '../../src/storage/fleet-list.ts';

/** Each repository by its name, with the ids of its units and the times since which things wait in it. */
function storeOf(repositories) {
  const blank = startingState({ width: 80, height: 24 }, null, '');
  const store = openStore({ ...blank, fleets: [] }, () => {});
  for (const [key, [ids, waits = []]] of Object.entries(repositories)) {
    const units = ids.map((id) => ({ id, state: 'queued', title: '' }));
    const attention = waits.map((since) => ({ key: `${since}`, unit: ids[0], since }));
    store.add({
      ...blank,
      key,
      repository: key,
      root: `/${key}`,
      fleet: { units, attention },
      selected: ids[0] ?? null,
    });
  }
  return { ...store, shown: () => store.get(store.front()) };
}

const nameOf = ({ state, unit }) => `${state.key}/${unit?.id ?? ''}`;

test('the cursor stops at each unit, and at a repository that has none', () => {
  const store = storeOf({ api: [['one', 'two']], docs: [[]], web: [['one']] });
  const list = listOf(store.shown());
  expect(list.rows(1, 5).map(nameOf)).toEqual(['api/one', 'api/two', 'docs/', 'web/']);
  expect([1, 2, 3, Infinity].map(list.stops).map(nameOf)).toEqual(['api/two', 'docs/', 'web/one', 'web/one']);

  store.set('web', { front: 'web' });
  expect(listOf(store.shown())).toMatchObject({ cursor: 5, count: 6, place: '3 of 3' });
  store.set('web', { filter: 'two' });
  expect(listOf(store.shown()).rows(0, 9).map(nameOf)).toEqual(['api/', 'api/two', 'web/', 'web/one']);
  store.set('web', { filter: 'api/o', selected: null });
  expect(listOf(store.shown()).rows(0, 9).map(nameOf)).toEqual(['api/', 'api/one']);
});

test('what a key refuses for marked units is said of their repository', async () => {
  const store = storeOf({ api: [['one']], web: [['one']] });
  const of = (key) => ({
    get state() {
      return store.get(key);
    },
    set: (change) => store.set(key, change),
    of,
  });
  store.set('web', { marked: new Set(['one']) });
  await forMarked(of('api'), () => Promise.reject(new Error('one has no head')));
  expect(store.shown().notice.text).toBe('web: one has no head');
});

test('the inbox has the longest wait first, wherever it is', () => {
  const store = storeOf({ api: [['one'], [2, 4]], web: [['one'], [1, 3]] });
  expect(inboxOf(store.shown()).map(({ state }) => state.key)).toEqual(['web', 'api', 'web', 'api']);
});

test('keys go to the repository whose dialog is open, and no other can replace that', () => {
  const store = storeOf({ api: [['one']], web: [['one']] });
  store.set('web', { dialog: { title: 'first' } });
  store.set('api', { dialog: { title: 'late' } });
  expect(store.shown()).toMatchObject({ key: 'web', dialog: { title: 'first' } });
  store.set('web', { dialog: null });
  expect(store.shown()).toMatchObject({ key: 'api', dialog: null });
});

test('repositories of one name are told apart by the folders above them', () => {
  expect(namesOf(['/work/api', '/oss/api', '/api', '/work/web'])).toEqual([
    'work/api',
    'oss/api',
    '/api',
    'web',
  ]);
});
