import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeFleet, scripted } from '../../support/fleet.ts';

const BASE = 'test/integration';
const COUNT = 'echo *.txt >>"$STAGE/runs"';
const runsOf = (fleet) => fleet.staged('runs').split('\n').filter(Boolean);
const statesOf = async (fleet) =>
  Object.fromEntries((await fleet.status()).units.map(({ id, state }) => [id, state]));

async function approved(scripts, config, files = {}) {
  const fleet = makeFleet({ config });
  if (Object.keys(files).length > 0) fleet.repo.commit(files);
  await fleet.init({ builders: 6 });
  for (const [id, script] of Object.entries(scripts)) await fleet.add(id, script);
  await fleet.ok('dispatch', ...Object.keys(scripts));
  for (const id of Object.keys(scripts))
    await fleet.ok('approve', id, '--sha', (await fleet.reaches(id, 'built')).headSha);
  return fleet;
}

/** Merges wait while BASE is checked out, so all of these wait together. */
async function mergeTogether(fleet, ids) {
  fleet.repo.git('switch', BASE);
  for (const id of ids) expect((await fleet.run('merge', id)).status).toBe(3);
  fleet.repo.git('switch', 'main');
}

const builds = (ids) => Object.fromEntries(ids.map((id) => [id, 'build']));

test('a tree is checked once, over a crash too, and again when what its checks are given has changed', async () => {
  const fleet = makeFleet({ config: { checks: [COUNT], copy: ['local.cfg'] } });
  fleet.repo.commit({ '.gitignore': 'local.cfg\n' });
  fleet.repo.write({ 'local.cfg': 'one' });
  await fleet.init();
  const env = { MODE: 'only-in-the-environment' };
  async function runsToMerge(id, between = () => {}, options = {}) {
    await fleet.add(id, 'build');
    await fleet.ok('dispatch', id);
    await fleet.ok('approve', id, '--sha', (await fleet.reaches(id, 'built')).headSha);
    const before = runsOf(fleet).length;
    await between();
    await fleet.ok('merge', id, options);
    return runsOf(fleet).length - before;
  }

  expect(await runsToMerge('same', fleet.crash, { env: { OLDPWD: '/elsewhere' } })).toBe(0);
  expect(fleet.ledger()).toMatch(/has the tree that passed the checks as \w{7}/);
  // Main gains a commit and no change, so both ways between it and BASE make a new commit of a known tree.
  for (const transfer of ['sync', 'promote']) {
    fleet.repo.git('commit', '--allow-empty', '-m', 'Nothing');
    await fleet.ok(transfer);
  }
  expect(runsOf(fleet)).toEqual(['same.txt']);

  expect(await runsToMerge('variable', undefined, { env })).toBe(1);
  expect(await runsToMerge('copy', () => fleet.repo.write({ 'local.cfg': 'two' }))).toBe(1);
  expect(readFileSync(fleet.paths.journal('test'), 'utf8')).not.toContain(env.MODE);
  fleet.configure({ checks: [{ run: COUNT, cache: false }] });
  expect(await runsToMerge('history')).toBe(1);
});

test('a red batch is halved until its culprit is alone, and BASE stands only on trees that passed', async () => {
  const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
  const fleet = await approved(builds(ids), {
    checks: [`test ! -e a.txt || test ! -e e.txt || exit 1; ${COUNT}`],
  });
  const { git } = fleet.repo;
  await mergeTogether(fleet, ids);
  await fleet.reaches('f', 'merged');

  expect(await statesOf(fleet)).toEqual({
    ...Object.fromEntries(ids.map((id) => [id, 'merged'])),
    e: 'rejected',
  });
  expect(
    git('log', '--first-parent', '--reverse', '--format=%s', `main..${BASE}`).match(/^Merge \w/gm),
  ).toEqual(['a', 'b', 'c', 'd', 'f'].map((id) => `Merge ${id}`));
  const stood = git('reflog', '--format=%H', BASE).split('\n').reverse().slice(1);
  const trees = stood.map((sha) =>
    git('ls-tree', '--name-only', sha)
      .match(/\w\.txt/g)
      .join(' '),
  );
  expect(trees).toEqual(['a.txt b.txt c.txt', 'a.txt b.txt c.txt d.txt', 'a.txt b.txt c.txt d.txt f.txt']);
  expect(runsOf(fleet)).toEqual(expect.arrayContaining(trees));
  expect(fleet.ledger().match(/rejected: /g)).toHaveLength(1);
});

test("a unit cannot hide another's new test by sharing its batch", async () => {
  const tap =
    'echo "TAP version 13"; n=0; for t in cases/*; do grep -qx "$t" skipped || echo "ok $((n += 1)) - $t"; done; echo "1..$n"';
  const fleet = await approved(
    { a: 'commit cases/new; "$PANEFLEET" done', b: 'commit skipped cases/new; "$PANEFLEET" done' },
    { checks: [tap] },
    { 'cases/old': '', skipped: '' },
  );
  await mergeTogether(fleet, ['a', 'b']);

  expect((await fleet.reaches('b', 'rejected')).findings[0]).toMatch(/no longer run: gone: cases\/new/);
  expect((await fleet.unit('a')).state).toBe('merged');
});

test('with a slot to spare a batch is checked ahead, shows its output live, and survives a crash', async () => {
  const gated =
    'set -- *.txt; echo "checking $*"; test $# = 1 || until test -e "$STAGE/go"; do sleep 0.05; done';
  const fleet = await approved(builds(['a', 'b', 'c']), { checks: [gated], limits: { parallelChecks: 2 } });
  const items = async () => (await fleet.status()).queue.items;
  await mergeTogether(fleet, ['a', 'b']);
  await expect.poll(items).toMatchObject([{ kind: 'merge', units: ['a', 'b'], running: { command: gated } }]);
  const merging = fleet.run('merge', 'c');
  await expect
    .poll(async () => (await items()).map(({ running }) => running && readFileSync(running.log, 'utf8')))
    .toEqual(['checking a.txt b.txt\n', 'checking a.txt b.txt c.txt\n']);
  expect(fleet.repo.git('rev-parse', BASE)).toBe(fleet.repo.git('rev-parse', 'main'));

  await fleet.crash();
  fleet.open('go');
  expect((await merging).status).toBe(0);
  expect(await statesOf(fleet)).toEqual({ a: 'merged', b: 'merged', c: 'merged' });
  expect(await fleet.ok('report')).toMatch(/## Where the time went.*\| Merging \|/s);
});

const CHANGELOG = `git merge $(grep -o 'git merge [0-9a-f]*' "$PANEFLEET_PROMPT_FILE" | cut -d' ' -f3) ||
  grep -v '^[<=>]' CHANGELOG.md >merged && mv merged CHANGELOG.md`;
const REPAIR = `${CHANGELOG}; git commit -qam Merge; "$PANEFLEET" done`;
const addsLine = (id) => `echo "- ${id}" >>CHANGELOG.md; git commit -qam Note; build`;
const REVIEWED = { agents: { critic: scripted('critic') }, reviewers: ['critic'] };

test('units on one changelog are repaired one at a time, once each, and spend nothing on losing', async () => {
  const ids = ['a', 'b', 'c', 'd'];
  const fleet = makeFleet({ config: { ...REVIEWED, checks: [COUNT], limits: { attempts: 1 } } });
  fleet.repo.commit({ 'CHANGELOG.md': '# Changes\n' });
  await fleet.init({ builders: 4 });
  fleet.script({ builder: REPAIR, reviewer: 'gate reviews; "$PANEFLEET" verdict pass' });
  for (const id of ids) {
    fleet.script({ [`${id}.builder.1`]: addsLine(id) });
    await fleet.add(id);
  }
  const running = fleet.run('run');
  const waiting = async () =>
    (await fleet.status()).units.filter(({ note }) => note?.startsWith('gives way'));
  await expect.poll(waiting, { timeout: 60_000 }).toHaveLength(3);
  for (const { clashes } of await waiting())
    expect(clashes).toEqual(Array(3).fill({ unit: expect.any(String), files: ['CHANGELOG.md'] }));
  fleet.open('reviews');

  expect((await running).status).toBe(0);
  expect(
    fleet.repo
      .git('show', `${BASE}:CHANGELOG.md`)
      .match(/^- \w$/gm)
      .sort(),
  ).toEqual(ids.map((id) => `- ${id}`));
  const starts = (role) => fleet.staged('starts').split(role).length - 1;
  expect([starts('builder'), starts('reviewer'), runsOf(fleet).length]).toEqual([7, 4, 5]);
});

test('after a conflict, the reviewer of work that had passed is shown only the repair', async () => {
  const fleet = makeFleet({ config: REVIEWED });
  fleet.repo.commit({ 'CHANGELOG.md': '# Changes\n' });
  await fleet.init();
  fleet.script({ 'b.builder.2': REPAIR, reviewer: '"$PANEFLEET" verdict pass' });
  async function review(id) {
    await fleet.reaches(id, 'built');
    await fleet.ok('review', id);
    await fleet.reaches(id, 'reviewed');
  }
  for (const id of ['a', 'b']) {
    await fleet.add(id, addsLine(id));
    await fleet.ok('dispatch', id);
    await review(id);
  }
  await fleet.ok('merge', 'a');
  await expect
    .poll(async () => (await fleet.unit('b')).clashes)
    .toEqual([{ unit: null, files: ['CHANGELOG.md'] }]);
  expect((await fleet.run('merge', 'b')).status).toBe(1);
  await fleet.ok('dispatch', 'b');
  await review('b');

  const prompt = fleet.staged('b.reviewer.2.prompt');
  expect(prompt).toMatch(/passed review at.*^-<{7}.*^ - b$/ms);
  expect(prompt).not.toMatch(/[ab]\.txt/);
  await fleet.ok('merge', 'b');
});
