import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

// Time-outs only end a hung test: the tests wait on conditions and measure no speed.
const patience = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 45_000, interval: 40 } },
};

// What runs in a test's own environment must not meet the config and the fleets of whoever runs the tests.
const apart = join(tmpdir(), `panefleet-tests-${process.getuid()}`);
Object.assign(process.env, { XDG_CONFIG_HOME: join(apart, 'config'), XDG_STATE_HOME: join(apart, 'state') });

// Git 3 begins with a reftable. The tests that want one migrate to it.
const local = { env: { GIT_DEFAULT_REF_FORMAT: 'files' }, ...patience };

const ELSEWHERE = ['test/real-agents/**', 'test/runners/**', 'test/hosts/**'];

// `npm test` keeps every test of a single part, and from end to end the life of a fleet, its commands and its dashboard.
const LONG = [
  'test/simulation/**/*.test.ts',
  'test/e2e/{faults,green,own,team}/*.test.ts',
  'test/e2e/{dashboard-*,demo,fleets,github-*,manual,missions,package,planner,sandbox,trying}.test.ts',
];

export default defineConfig({
  test: {
    // Most tests spend their time waiting for other processes.
    maxWorkers: Math.max(4, availableParallelism()),
    projects: [
      { test: { name: 'main', include: ['test/**/*.test.ts'], exclude: [...ELSEWHERE, ...LONG], ...local } },
      { test: { name: 'long', include: LONG, ...local } },
      {
        test: { name: 'agents', include: ['test/real-agents/*.test.ts'], ...patience, testTimeout: 300_000 },
      },
      {
        test: {
          name: 'hosts',
          include: ['test/hosts/*.test.ts'],
          ...patience,
          testTimeout: 600_000,
          expect: { poll: { timeout: 150_000, interval: 100 } },
        },
      },
    ],
  },
});
