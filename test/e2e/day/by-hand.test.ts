import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';

async function commitIn(fleet, file, ...flags) {
  const { worktree } = await fleet.unit('a');
  writeFileSync(join(worktree, file), `${file} ${flags}`);
  fleet.repo.git('-C', worktree, 'add', file);
  fleet.repo.git('-C', worktree, 'commit', '-qm', `Write ${file}`, ...flags);
  return fleet.repo.git('-C', worktree, 'rev-parse', 'HEAD');
}

const comesTo = (fleet, state, headSha) =>
  expect.poll(() => fleet.unit('a')).toMatchObject({ state, headSha });

test('commits by hand are verified like any other, with no incident and no budget spent', async () => {
  const fleet = makeFleet({
    config: {
      checks: ['! test -e bad', '! test -e slow || until test -e "$STAGE/go"; do sleep 0.1; done'],
      sandbox: false,
      limits: { attempts: 1 },
    },
  });
  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  await fleet.ok('approve', 'a', '--sha', (await fleet.reaches('a', 'built')).headSha);

  for (const file of ['one', 'two', 'three']) await comesTo(fleet, 'built', await commitIn(fleet, file));
  expect((await fleet.unit('a')).verdicts).toMatchObject([{ void: true }]);
  await comesTo(fleet, 'verifying', await commitIn(fleet, 'slow'));
  const amended = await commitIn(fleet, 'bad', '--amend');
  fleet.open('go');
  await comesTo(fleet, 'rejected', amended);

  await fleet.ok('stop');
  fleet.repo.git('-C', (await fleet.unit('a')).worktree, 'rm', '-q', 'bad');
  const mended = await commitIn(fleet, 'good');
  await fleet.ok('resume');
  await comesTo(fleet, 'built', mended);
  await fleet.ok('land', 'a', '--sha', mended);
  expect(fleet.ledger()).not.toMatch(/INCIDENT|parked/);
});

test('a move that was not made in the worktree is an incident, even to a commit that was', async () => {
  const fleet = makeFleet();
  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  const { branch, headSha } = await fleet.reaches('a', 'built');
  await comesTo(fleet, 'built', await commitIn(fleet, 'one'));

  fleet.repo.git('update-ref', `refs/heads/${branch}`, headSha);
  await comesTo(fleet, 'built', headSha);
  expect(fleet.ledger()).toContain('INCIDENT: its branch moved');
});

test("a person finishes what a dead builder left, and the builder's own commits are not taken for theirs", async () => {
  const fleet = makeFleet();
  await fleet.add('a', 'commit half.txt; exit 1', '--criterion', 'It is whole');
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'stopped');
  await fleet.crash();
  await fleet.ok('ack');
  expect((await fleet.unit('a')).state).toBe('stopped');

  await comesTo(fleet, 'built', await commitIn(fleet, 'rest.txt'));
  expect((await fleet.unit('a')).criteria).toMatchObject([
    { evidence: expect.stringContaining('a person made this head') },
  ]);
});

test('commits in a unit that a person has set aside leave it there, and are its head when it goes on', async () => {
  const fleet = makeFleet();
  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'built');
  await fleet.ok('park', 'a', '--class', 'out-of-scope', '--why', 'Later');

  await commitIn(fleet, 'one');
  await expect.poll(() => fleet.ledger()).toContain('committed by hand');
  expect((await fleet.unit('a')).state).toBe('parked');
  await fleet.ok('stop');
  const last = await commitIn(fleet, 'two');
  await fleet.ok('resume');
  await fleet.ok('unpark', 'a');

  await comesTo(fleet, 'built', last);
  expect(fleet.ledger()).not.toContain('INCIDENT');
});
