import { expect, test } from 'vitest';
import { withFleet } from '../../src/dashboard/model/arrival.ts';
import { erase, field, moveAcross } from '../../src/dashboard/model/field.ts';
import { inView, scrolled } from '../../src/dashboard/model/scroll.ts';
import { startingState } from '../../src/dashboard/model/state.ts';
import { capsOver, peaks } from '../../src/dashboard/model/timeline.ts';
import { span } from '../../src/dashboard/text/line.ts';

test('a view of a long document styles only the lines near it', () => {
  const styled = new Set();
  const document = {
    count: 100_000,
    indent: 0,
    at: (index) => styled.add(index) && [[span(`line ${index}`)]],
  };
  const size = { width: 40, height: 10 };
  expect(inView(document, scrolled(document, 'end', -3, size), size)).toMatchObject({
    first: 99_987,
    last: 99_996,
  });
  expect(styled.size).toBeLessThan(20);
});

test('a line that is taller than the view can be scrolled through', () => {
  const document = { count: 1, indent: 0, at: () => [[span('aa bb cc dd ee')]] };
  const size = { width: 2, height: 2 };
  const shown = (top) =>
    inView(document, top, size)
      .rows.flat()
      .map(({ text }) => text)
      .join('');
  expect(shown(scrolled(document, { line: 0, row: 0 }, 2, size))).toBe('ccdd');
  expect(shown(scrolled(document, { line: 0, row: 0 }, 9, size))).toBe('ddee');
});

test('a pane that takes over a slot is not counted beside the one that freed it', () => {
  const attempts = [
    [0, 15],
    [15, 25],
    [21, 22],
    [41, null],
  ].map(([startedAt, closedAt]) => ({ startedAt, closedAt }));
  const scale = { start: 0, step: 10, end: 55, columns: 6 };
  expect(peaks(attempts, scale)).toEqual([1, 1, 2, 0, 1, 1]);
  const caps = [
    { at: 0, cap: { builders: 2, reviewers: 1, total: null } },
    { at: 35, cap: { total: 5 } },
  ];
  expect(capsOver({ caps }, scale)).toEqual([3, 3, 3, 5, 5, 5]);
});

test('the cursor of a field steps over whole characters', () => {
  const typed = field('Prompt', 'lines', { text: 'a👩‍💻e\u0301' });
  expect(erase(moveAcross(typed, -1), 'before').text).toBe('ae\u0301');
});

test("a unit's pages close when it leaves the run, and the run's graph stays open", () => {
  const pages = [
    { name: 'detail', unit: 'dropped' },
    { name: 'graph', unit: 'dropped' },
  ];
  const state = { ...startingState({ width: 80, height: 24 }, null, 'repo'), pages };
  const fleet = { units: [{ id: 'other' }], attention: [], panes: [] };
  expect(withFleet(state, fleet).pages).toEqual([pages[1]]);
  expect(withFleet(state, null).pages).toEqual([]);
});
