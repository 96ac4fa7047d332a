import { expect, test } from 'vitest';
import { beginStep } from '../../src/core/step.ts';
import { STATES } from '../../src/core/unit/states.ts';
import { readPage } from '../support/manual.ts';
import { desk } from './desk.ts';

test('a move that the table does not have is refused, and nothing is emitted', () => {
  const fleet = desk();
  fleet.add('api');
  const step = beginStep(fleet.run(), 0);

  expect(() => step.move(fleet.unit('api'), 'merging')).toThrow('api cannot move from queued to merging');
  expect(step.events).toEqual([]);
});

test("the manual's diagram is made from the table", async () => {
  const states = Object.entries(STATES);
  const made = [
    '```mermaid',
    'stateDiagram-v2',
    '  [*] --> queued',
    ...states.flatMap(([from, { usual }]) => usual.map((to) => `  ${from} --> ${to}`)),
    '```',
  ];
  const page = readPage('docs/runs.md').replace(/(?<=--update -->\n\n).*?(?=\n\n<!-- End)/s, made.join('\n'));
  await expect(page).toMatchFileSnapshot('../../docs/runs.md');
});
