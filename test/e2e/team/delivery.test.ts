import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import { githubFleet, PASS } from '../../support/github/fleet.ts';
import { CONVENTIONAL, committing, imposeRules, lawfulSubjects, resolving, teammate } from './rules.ts';

const UNITS = ['cart', 'price', 'search', 'theme'];
const PRICE = 'packages/shop/price.txt';

const MONOREPO = {
  '.gitignore': 'node_modules\npnpm-lock.yaml\n',
  'package.json': JSON.stringify({ private: true, scripts: { test: 'pnpm -r test' } }),
  'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
  'packages/lib/package.json': JSON.stringify({ name: 'lib', version: '1.0.0' }),
  'packages/shop/package.json': JSON.stringify({
    name: 'shop',
    dependencies: { lib: 'workspace:*' },
    scripts: { test: 'test -e node_modules/lib/package.json && ! grep -q "<<<<" price.txt' },
  }),
  [PRICE]: 'first\n',
};
const CONFIG = { setup: ['pnpm install --offline'], checks: ['pnpm test'], reviewers: ['scripted'] };
const TOOLS = {
  PATH: `${join(import.meta.dirname, '../../runners/node_modules/.bin')}:${process.env.PATH}`,
  npm_config_update_notifier: 'false',
};

/** Four units, of which `price` waits for the teammate and then meets their change to the same line. */
async function addUnits(fleet) {
  for (const id of UNITS) {
    const work = committing(id === 'price' ? PRICE : `packages/shop/${id}.txt`, `chore: begin ${id}`, 'ours');
    fleet.script({
      [`${id}.builder.1`]: `${work}mark ${id}; gate ${id}.go; "$PANEFLEET" done --title 'feat: offer ${id}'`,
    });
    await fleet.add(id);
  }
  fleet.script({ builder: resolving('both', PRICE), reviewer: PASS });
}

/** The teammate pushes before each unit reports. */
async function play(fleet, push) {
  await fleet.ok('run', '--detach');
  for (const id of UNITS) await fleet.marked(id);
  for (const id of UNITS) {
    push({ [id === 'price' ? PRICE : `packages/lib/${id}.txt`]: 'theirs\n' }, `fix: see to ${id}`);
    fleet.open(`${id}.go`);
    await fleet.reaches(id, 'merged');
  }
}

test('four units reach a team’s main by promote, in a history that keeps all its rules', {
  timeout: 300_000,
}, async () => {
  const fleet = makeFleet({ config: { ...CONFIG, autoSync: true }, files: MONOREPO, env: TOOLS });
  const { git } = fleet.repo;
  imposeRules(fleet.repo);
  git('config', 'merge.ff', 'only');
  const start = git('rev-parse', 'main');
  const push = teammate(fleet);
  await fleet.init({ builders: 5 });
  await addUnits(fleet);
  await play(fleet, push);

  git('pull');
  // The run may have ended before it met the last push, or the conflict.
  await fleet.run('sync', '--remote');
  await expect.poll(async () => (await fleet.status()).run.outcome).toBe('DRY');
  await fleet.ok('promote');
  git('push', 'origin', 'main');
  expect(lawfulSubjects(fleet, `${start}..main`).sort()).toEqual(UNITS.map((id) => `feat: offer ${id}`));
  expect(git('rev-list', '--merges', 'main')).toBe('');
  expect(git('rev-list', '--count', '--author=Teammate', 'main')).toBe('4');
  expect(git('show', `main:${PRICE}`)).toBe('both');
  expect(fleet.ledger()).not.toContain('INCIDENT');
});

test('four units reach a team’s main by pull request, in a history that keeps all its rules', {
  timeout: 300_000,
}, async () => {
  const { fleet, upstream } = await githubFleet('pr', {
    config: { ...CONFIG, autoMerge: true },
    rules: [{ type: 'required_linear_history' }],
    init: false,
  });
  const { git, commit } = fleet.repo;
  Object.assign(fleet.env, TOOLS);
  commit(MONOREPO, 'chore: begin');
  imposeRules(fleet.repo);
  git('push', 'origin', 'main');
  const start = git('rev-parse', 'main');
  await fleet.init({ builders: 5 });
  await addUnits(fleet);
  await play(fleet, (files, message) => upstream.push('main', files, message));

  // GitHub makes and signs the commits on main. Those of the pull requests are the fleet's.
  for (const id of UNITS) lawfulSubjects(fleet, `--first-parent ${start}..panefleet/test/${id}`);
  const subjects = upstream.git('log', '--format=%s', `${start}..main`).split('\n');
  expect(subjects).toHaveLength(8);
  expect(subjects.filter((subject) => !CONVENTIONAL.test(subject))).toEqual([]);
  expect(upstream.git('rev-list', '--merges', 'main')).toBe('');
  expect(upstream.git('show', `main:${PRICE}`)).toBe('both');
});
