import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { configFile, readConfig, userConfigFile } from '../../src/config/read.ts';
import { whyNoSeat } from '../../src/core/rules/seats.ts';
import { scratch } from '../support/repo.ts';

afterEach(() => vi.unstubAllEnvs());

function read(user, own) {
  const root = scratch();
  vi.stubEnv('XDG_CONFIG_HOME', scratch());
  mkdirSync(dirname(userConfigFile()));
  writeFileSync(userConfigFile(), JSON.stringify(user, null, 1));
  if (own) writeFileSync(configFile(root), JSON.stringify(own, null, 1));
  return readConfig(root);
}

test("a repository's config goes over its user's", () => {
  const user = {
    agents: { quick: { use: 'claude' } },
    reviewers: ['codex'],
    allow: ['make'],
    sandbox: { hide: ['~/tax'] },
    limits: { runUsd: 5, rounds: 9 },
    maxPanes: 2,
  };
  expect(read(user)).toMatchObject({ reviewers: ['codex'], limits: { runUsd: 5, attempts: 3 } });
  const own = { reviewers: ['quick'], allow: ['just'], sandbox: { hide: ['x'] }, limits: { rounds: 1 } };
  expect(read(user, own)).toMatchObject({
    reviewers: ['quick'],
    allow: ['just', 'make'],
    sandbox: { hide: ['x', '~/tax'] },
    limits: { runUsd: 5, rounds: 1 },
  });
  expect(read(user, { sandbox: true }).sandbox.hide).toEqual(['~/tax']);
});

test('a fault is named in the file that has it', () => {
  expect(() => read({ maxpanes: 2 })).toThrow(/config\.json, line 2.*"maxPanes"/);
  expect(() => read({ maxPanes: -1 })).toThrow(/config\.json, line 2.*at least 0/);
  expect(() => read({}, { maxPanes: 2 })).toThrow(/^panefleet\.json, line 2.*belongs in ~\/\.config/);
  expect(() => read({ allow: ['make'] }, { allow: [3] })).toThrow(/^panefleet\.json, line 3/);
});

test('a free place goes to the waiting fleet with fewest panes, then to the one that waited longest', () => {
  const share = (panes, waitsSince = null) => ({ panes, waitsSince });
  expect(whyNoSeat(3, share(1), [share(1)])).toBeNull();
  expect(whyNoSeat(3, share(1), [share(2)])).toContain('3 panes of maxPanes');
  expect(whyNoSeat(3, share(2, 1), [share(0, 9)])).not.toBeNull();
  expect(whyNoSeat(3, share(0, 9), [share(2, 1)])).toBeNull();
  expect(whyNoSeat(1, share(0), [share(0, 5)])).not.toBeNull();
  expect(whyNoSeat(1, share(0, 4), [share(0, 5)])).toBeNull();
});
