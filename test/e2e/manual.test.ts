import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleet, scripted } from '../support/fleet.ts';
import { githubFleet } from '../support/github/fleet.ts';
import { examplesOn, readPage, sectionsOf } from '../support/manual.ts';
import { readerOf, standIn } from '../support/reader.ts';
import { PYTHON } from './green/projects.ts';

const manifest = (more) => JSON.stringify({ private: true, scripts: { test: 'true' }, ...more });
const MAKE = { Makefile: 'test:\n\t@true\n' };
const project = (files = MAKE) => standIn(makeFleet({ files }), scripted());
const filesOf = (fleet, branch = 'main') =>
  fleet.repo.git('ls-tree', '-r', '--name-only', branch).split('\n');

test('the tutorial leads to four merged units', async () => {
  const rules = [{ name: 'busy', activity: 'working', screen: 'Thinking' }];
  const fleet = standIn(makeFleet({ files: MAKE }), { ...scripted(), rules });
  const id = 'test-one-untested';
  fleet.script({ [`${id}.builder`]: 'echo Thinking; gate "wait.$PANEFLEET_ATTEMPT"; build' });
  let waits = 0;
  const follow = readerOf(fleet, { meanwhile: () => fleet.open(`wait.${++waits}`) });
  // The install is run with the real agents.
  const [, ...steps] = Object.values(sectionsOf('docs/tutorial.md'));
  await follow(steps.join(''));

  expect(fleet.staged(`${id}.builder.2.prompt`)).toContain('Cover an empty input too');
  expect(filesOf(fleet, 'try-panefleet')).toEqual(
    ['Makefile', 'comments', 'howto', 'link', id].map((name, place) => (place ? `${name}.txt` : name)),
  );
  expect(filesOf(fleet)).toEqual(['Makefile']);
});

const propose = (...tasks) => `echo '${JSON.stringify({ tasks })}' | "$PANEFLEET" propose-units --file -`;
const [model, numbers] = ['model', 'numbers'].map((id) => ({ id, title: `Write the ${id}` }));

/** The part of the world and of the agents in each recipe. */
const RECIPES = {
  async "A night's backlog"(recipe) {
    const fleet = project();
    const criteria = [{ id: 'C1', status: 'met', evidence: 'UP-1.txt' }];
    fleet.script({
      'UP-1.builder': `echo '${JSON.stringify({ criteria })}' | build --manifest -`,
      'UP-2.builder.1': '"$PANEFLEET" park --class needs-human --why "Which size?"',
    });
    expect(await readerOf(fleet)(recipe)).toContain('Which size?');
    expect(filesOf(fleet)).toEqual(['Makefile', 'TODO.md', 'UP-1.txt', 'UP-2.txt', 'UP-3.txt']);
  },

  async "A day's pairing"(recipe) {
    const fleet = project({ 'package.json': manifest() });
    fleet.script({ 'titles.builder.1': 'echo "Cut at 80" | "$PANEFLEET" plan --file - && build' });
    expect(await readerOf(fleet)(recipe)).toContain('Cut at 80');
    expect(fleet.repo.git('show', 'main:titles.txt')).toBe('titles 2');
  },

  async 'A plan'(recipe) {
    const fleet = project();
    fleet.script({
      'invoices.planner.1': propose(model, numbers, {
        id: 'pdf',
        title: 'Render it',
        after: ['model', 'numbers'],
      }),
      planner: propose(model, numbers),
    });
    await readerOf(fleet)(recipe);
    expect(filesOf(fleet)).toEqual(['Makefile', 'model.txt', 'numbers.txt']);
  },

  async 'Pull requests'(recipe) {
    const { fleet, issues } = await githubFleet('pr', { init: false });
    const all = [...issues(1, { labels: ['agent'] }), ...issues(1)];
    await readerOf(standIn(fleet, scripted(), { github: { pollSeconds: 0.5 } }))(recipe);
    expect(all.map(({ state }) => state)).toEqual(['closed', 'open']);
  },

  async 'A Python project'(recipe) {
    const fleet = project({
      'sums.py': 'def mean(all):\n    return sum(all) / len(all)\n',
      'tests/test_mean.py': 'from sums import mean\ndef test_mean(): assert mean([1, 3]) == 2\n',
    });
    mkdirSync(join(fleet.stage, 'bin'));
    symlinkSync(PYTHON, join(fleet.stage, 'bin/python3'));
    fleet.script({
      builder: `commit tests/test_empty.py 'import pytest, sums
def test_empty(): pytest.raises(ValueError, sums.mean, [])'
        commit sums.py 'from statistics import mean' && "$PANEFLEET" done`,
    });
    await readerOf(fleet)(recipe);
    expect(filesOf(fleet)).toContain('tests/test_empty.py');
  },

  async 'A monorepo'(recipe) {
    const workspaces = ['apps/*'];
    const packages = {
      '': { workspaces },
      'apps/web': {},
      'node_modules/web': { resolved: 'apps/web', link: true },
    };
    const fleet = project({
      'package.json': manifest({ workspaces, scripts: { test: 'false' } }),
      'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages }),
      'apps/web/package.json': manifest({ name: 'web' }),
    });
    await readerOf(fleet)(recipe);
    expect(filesOf(fleet)).toContain('apps/web/banner.txt');
  },
};

// test/hosts/manual.test.ts has the one that needs a network of its own.
const { 'A second machine': _, ...recipes } = sectionsOf('docs/recipes.md');
test.for(Object.keys(recipes))('recipe: %s', (title) => RECIPES[title](recipes[title]));

test('the examples of troubleshooting.md and agents.md look at a live unit', async () => {
  const mine = { ...scripted(), rules: [{ name: 'waits', activity: 'idle', screen: 'waits$' }] };
  const fleet = makeFleet({ config: { agents: { mine } } });
  await fleet.add('retry');
  await fleet.ok('dispatch', 'retry');
  await expect.poll(() => fleet.ok('peek', 'retry')).toContain('waits');
  const follow = readerOf(fleet);
  expect(await follow(readPage('docs/troubleshooting.md'))).toContain('retry waits');
  expect(await follow(readPage('docs/agents.md'))).toMatch(/idle.*waits/);
});

test('the examples of trying.md and mcp.md try a unit, and list its merge', async () => {
  const dev = `node -e 'http.createServer((_, reply) => reply.end()).listen(process.env.PORT)'`;
  const files = { 'package.json': manifest(), 'src/retry.ts': 'Three times\n' };
  const fleet = makeFleet({ files, config: { dev, checks: [] }, env: { EDITOR: 'cat' } });
  await fleet.add('retry', 'build');
  await fleet.ok('dispatch', 'retry');
  const { headSha } = await fleet.reaches('retry', 'built');
  const follow = readerOf(fleet);
  expect(await follow(readPage('docs/trying.md'))).toMatch(/Three times.*retry\.txt/s);

  await fleet.ok('land', 'retry', '--sha', headSha);
  expect(await follow(sectionsOf('docs/mcp.md').Events)).toContain('"unit":"retry"');
});

test('the examples of plans.md preview one plan and import another', async () => {
  const fleet = makeFleet({ config: { agents: { codex: scripted() } } });
  await readerOf(fleet)(readPage('docs/plans.md'));
  expect((await fleet.status()).units.map(({ id }) => id)).toEqual(['SHOP-2']);
});

test('the examples of fleets.md reach a repository from another folder', async () => {
  const fleet = makeFleet({ files: { 'task.md': 'Document the login\n' } });
  mkdirSync(join(fleet.env.HOME, 'src'));
  symlinkSync(fleet.repo.dir, join(fleet.env.HOME, 'src/api'));
  await fleet.add('login');
  const fromHome = readPage('docs/fleets.md').replace('```sh\n', '$&cd ../home\n');
  expect(await readerOf(fleet)(fromHome)).toMatch(/login +building.*Document the login/s);
});

test('the example of git-wall.md is refused', async () => {
  expect(await readerOf(makeFleet())(readPage('docs/git-wall.md'))).toContain('Background');
});

test('the example of team.md promotes into two branches', async () => {
  const fleet = makeFleet();
  fleet.repo.git('switch', '-c', 'checkout-redesign');
  const sha = fleet.repo.commit({ 'cart.js': '' });
  await readerOf(fleet)(readPage('docs/team.md'));
  expect(fleet.repo.git('branch', '--list', 'main', '--contains', sha)).toContain('main');
});

test('the examples of missions.md finish a mission, and run one in a fleet', async () => {
  const [alone, inFleet] = examplesOn('docs/missions.md');
  const fleet = makeFleet({ files: { 'package.json': manifest(), 'upload.js': '' } });
  const follow = readerOf(fleet);
  fleet.repo.git('add', 'panefleet.json');
  fleet.repo.write({ '../stage/checkpoint.md': '## NEXT EXACT ACTION\n\nCommit.\n' });
  await follow(
    alone
      .replace('/tmp/', `${fleet.stage}/`)
      .replace('git commit', 'echo retry >upload.js; $&')
      .replace('npm run swe:start', 'git commit -am "Add the scripts"; $&'),
  );
  expect(await fleet.ok('mission', 'status', '007-retry')).toContain('DONE');

  await follow(inFleet);
  expect((await fleet.unit('008-limit')).state).toBe('building');
});

test('the examples of github.md import an issue, assist its rival, and ask for an alternative', async () => {
  const { fleet, upstream, issues } = await githubFleet('contribute');
  const follow = readerOf(fleet);
  const [importing, deciding, posting] = examplesOn('docs/github.md');
  issues(11);
  issues(1, { labels: ['bug'] });
  const rival = upstream.rival('Fixes #12', { 'port.js': 'const port = Number(text) || 80;\n' });
  fleet.script({
    reviewer: `"$PANEFLEET" verdict fail --finding 'port.js:1: \`const port = Number(text) || 80;\` Port 0 is lost.'`,
  });

  await follow(importing);
  expect(await follow(posting)).toContain('Port 0 is lost');
  await expect.poll(() => rival.comments.length).toBe(1);
  await follow(deciding);
  expect(fleet.ledger()).toContain('Theirs has stalled');
});
