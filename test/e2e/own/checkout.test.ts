import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { hook } from '../../git/fixtures.ts';
import { makeFleet } from '../../support/fleet.ts';
import { githubFleet } from '../../support/github/fleet.ts';

test("no hook runs in the user's checkout on the way to a pull request", async () => {
  const { fleet, ourPulls } = await githubFleet('pr', { init: false });
  const ran = join(fleet.stage, 'hooks');
  for (const name of [
    'pre-push',
    'reference-transaction',
    'post-checkout',
    'post-index-change',
    'pre-commit',
  ])
    hook(fleet.paths.commonDir, name, `echo "${name} $(pwd -P)" >>'${ran}'`);
  // Git 2.54 and later also take hooks from their config.
  fleet.repo.git('config', 'hook.mine.command', join(fleet.paths.commonDir, 'hooks/pre-push'));
  for (const event of ['pre-push', 'reference-transaction'])
    fleet.repo.git('config', '--add', 'hook.mine.event', event);
  await fleet.init();
  await fleet.add('a');
  await fleet.ok('run', '--detach');
  await expect.poll(ourPulls).toHaveLength(1);

  const lines = fleet.staged('hooks').split('\n');
  expect(lines).toContain(`pre-commit ${fleet.paths.checkouts('test')}/a`);
  expect(lines.filter((line) => line.endsWith(` ${fleet.repo.dir}`))).toEqual([]);
});

test.runIf(spawnSync('git', ['lfs', 'version']).status === 0)(
  'large files are pushed with no hook',
  async () => {
    const { fleet, upstream, ourPulls } = await githubFleet('pr');
    fleet.repo.git('lfs', 'install', '--local');
    await fleet.add('a', 'git lfs track "*.bin"; git add .gitattributes; commit big.bin; "$PANEFLEET" done');
    await fleet.ok('run', '--detach');
    await expect.poll(ourPulls).toHaveLength(1);
    expect(readdirSync(join(upstream.dir, 'lfs/objects'))).toHaveLength(1);
  },
);

test('worktrees and copies are as private as the repository', async () => {
  const fleet = makeFleet({ config: { copy: ['.env'] } });
  fleet.repo.write({ '.env': 'A=1\n' });
  chmodSync(fleet.repo.dir, 0o700);
  await fleet.add('a');
  await fleet.ok('dispatch', 'a');
  const { worktree } = await fleet.unit('a');
  const paths = [`${fleet.repo.dir}.panefleet`, worktree, join(worktree, '.env')];
  expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o700, 0o600]);
});

test('a copy from a private folder of an open repository is private', async () => {
  const fleet = makeFleet({ config: { copy: ['keys/one', 'vault'] } });
  fleet.repo.write({ 'keys/one': '', 'vault/two': '' });
  for (const dir of ['keys', 'vault']) chmodSync(join(fleet.repo.dir, dir), 0o700);
  await fleet.add('a');
  await fleet.ok('dispatch', 'a');
  const { worktree } = await fleet.unit('a');
  for (const name of ['keys/one', 'vault', 'vault/two'])
    expect(statSync(join(worktree, name)).mode & 0o077).toBe(0);
});

test.for(['untracked', 'committed'])('a stash that takes the %s ledger can be popped', async (kind) => {
  const fleet = makeFleet();
  await fleet.init();
  fleet.repo.git('add', 'panefleet.json', ...(kind === 'committed' ? ['ledgers'] : []));
  fleet.repo.git('commit', '-m', 'Add the fleet');
  await fleet.add('before');
  fleet.repo.write({ 'README.md': 'An edit\n' });
  fleet.repo.git('stash', '-u');
  await fleet.add('during');
  // Nothing tells that a ledger was not written again. That would have happened after half a second.
  await sleep(1500);
  fleet.repo.git('stash', 'pop');

  expect(readFileSync(join(fleet.repo.dir, 'README.md'), 'utf8')).toBe('An edit\n');
  await expect
    .poll(() => fleet.ledger().match(/(?<=· )(before|during)(?= ·)/g))
    .toEqual(['before', 'during']);
});

test('a ledger whose stash is dropped is written again', async () => {
  const fleet = makeFleet();
  await fleet.add('a');
  fleet.repo.git('stash', '-u', '--', 'ledgers');
  await fleet.add('b');
  expect(existsSync(fleet.ledgerFile())).toBe(false);
  fleet.repo.git('stash', 'drop');
  await expect.poll(fleet.ledger).toMatch(/· a ·[\s\S]*· b ·/);
});

test("an agent's markup stays text in the ledger, and reads back as it was said", async () => {
  const why = '<img src=x> ![a](b) &lt; 1 < 2 <!-- hidden';
  const fleet = makeFleet();
  await fleet.add('a', `"$PANEFLEET" park --class refuted --why '${why}'`);
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'parked');

  expect(fleet.ledger()).toContain('&lt;img src=x> !&#91;a](b) &amp;lt; 1 < 2 &lt;!-- hidden');
  expect(fleet.ledger()).not.toMatch(/<img|<!--/);
  expect(await fleet.ok('tail')).toContain(why);
  expect(await fleet.ok('ledger', fleet.ledgerFile(), '--json')).toContain(why);
});

test('a label counts only if someone with write access set it', async () => {
  const { fleet, upstream, importIssues } = await githubFleet('local', {
    access: { writer: 'write', triager: 'read' },
  });
  const labelled = (by) => upstream.openIssue({ user: 'stranger', labels: ['bug'], labelledBy: { bug: by } });
  const [byTemplate] = ['stranger', 'triager', 'writer'].map(labelled);
  expect(await importIssues('--label', 'bug')).toContain('dispatched by hand: gh-1, gh-2.');
  await fleet.run('run');
  const states = async () => (await fleet.status()).units.map(({ state }) => state);
  expect(await states()).toEqual(['queued', 'queued', 'merged']);

  byTemplate.labelledBy.bug = 'writer';
  await importIssues('--label', 'bug');
  await fleet.reaches('gh-1', 'merged');
  expect((await states())[1]).toBe('queued');
});
