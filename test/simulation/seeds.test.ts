import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { fits } from '../../src/storage/line-schemas.ts';
import { loadSimulation } from './bundle.ts';

const { EFFECTS, simulate, failures, describeFailure } = loadSimulation();
const script = (...args) =>
  execa('node', [join(import.meta.dirname, '../../scripts/simulate.mjs'), ...args], { reject: false });

test('2,000 seeded runs keep every promise, and each comes to an end', { timeout: 600_000 }, () => {
  const reached = new Set();
  const [failure] = failures(1, 2000, reached);

  expect(failure && describeFailure(failure)).toBeUndefined();
  const crashes = EFFECTS.flatMap((effect) => [`crash before ${effect}`, `crash after ${effect}`]);
  const outcomes = ['DRY', 'CONTRIBUTED'].flatMap((name) => [
    `outcome ${name}`,
    `outcome ${name}-WITH-PARKED`,
  ]);
  const wanted = [
    ...crashes,
    ...outcomes,
    'batch landed',
    'batch halved',
    'checked ahead',
    'pass reused',
    'gave way',
    'proposal accepted',
    'allowed more',
    'given up',
    'job gone',
    'late worker_done',
    'work salvaged',
    'check cut off',
  ];
  expect(wanted.filter((what) => !reached.has(what))).toEqual([]);
});

test('the runs store only events that a journal is opened with', () => {
  for (let seed = 1; seed <= 100; seed++) {
    const events = simulate(seed).journal.flatMap((line) => JSON.parse(line).events ?? []);
    expect(events.filter((event) => !fits('event', event))).toEqual([]);
  }
});

test('a seed always tells the same story', () => {
  expect(simulate(7).journal).toEqual(simulate(7).journal);
  expect(simulate(7).journal).not.toEqual(simulate(8).journal);
});

test('the script searches seeds, replays one, and refuses what is no number', async () => {
  const [search, replay, wrong] = await Promise.all([
    script('--seeds', '3', '--from', '10'),
    script('--replay', '6'),
    script('--seeds', 'many'),
  ]);

  expect(search.stdout).toContain('Seeds 10 to 12 keep every promise');
  expect(replay.stdout).toMatch(/"attempt\/launched".*Seed 6 keeps every promise/s);
  expect(wrong).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--seeds takes a whole number'),
  });
});
