import { expect, test } from 'vitest';
import { PARTS, partsFor } from '../../src/cli/outline.ts';

const EVERY = PARTS.map(({ part }) => part);

test.for([
  ['add --help', ['backlog']],
  ['--help', []],
  ['--version', []],
  ['help add', ['backlog']],
  ['help --all', EVERY],
  ['stauts', EVERY],
  ['complete -- status ', ['status', 'completion']],
  ['complete -- plan', EVERY],
])('%j loads only the parts that it can reach', ([line, parts]) => {
  expect(partsFor(line.split(' ')).map(({ part }) => part)).toEqual(parts);
});
