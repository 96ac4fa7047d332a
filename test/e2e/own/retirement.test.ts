import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';

const SETUP =
  'mkdir -p data tools dist; echo old >dist/lib.js; echo seed >data/seed.csv; echo empty >app.db; echo tool >tools/linter; echo A=1 >local.ini';
const BUILD = 'date >dist/lib.js; date >dist/out.js; date >build.log';

async function retired(work) {
  const fleet = makeFleet({
    files: { '.gitignore': '.env*\n*.db\n*.log\ndata/\ndist/\ntools/\nnode_modules/\n' },
    config: { setup: [SETUP], checks: [BUILD, 'echo tested >>app.db'], copy: ['.env.test'] },
  });
  fleet.repo.write({ '.env.test': 'B=2\n' });
  await fleet.add('a', `${work}; build`);
  await fleet.ok('dispatch', 'a');
  const { headSha, worktree } = await fleet.reaches('a', 'built');
  await fleet.ok('approve', 'a', '--sha', headSha);
  await fleet.ok('merge', 'a');
  await expect.poll(fleet.ledger).toContain('worktree retired');
  expect(existsSync(worktree)).toBe(false);
  return { fleet, kept: `${worktree}~kept` };
}

test('what was made by hand is kept, and the ledger says where', async () => {
  const { fleet, kept } = await retired(
    'echo KEY=1 >.env; echo 42 >data/results.csv; echo rows >>app.db; echo A=2 >local.ini; echo x >dist/out.js',
  );
  const files = readdirSync(kept, { recursive: true }).filter((name) => statSync(join(kept, name)).isFile());
  expect(Object.fromEntries(files.map((name) => [name, readFileSync(join(kept, name), 'utf8')]))).toEqual({
    '.env': 'KEY=1\n',
    'app.db': 'empty\nrows\n',
    'data/results.csv': '42\n',
    'local.ini': 'A=2\n',
  });
  expect(fleet.ledger()).toContain(`kept in ${kept}: .env, app.db, data`);
});

test('what setup, the checks and package managers make goes', async () => {
  const { fleet, kept } = await retired(`${BUILD}; mkdir -p node_modules/x; echo x >node_modules/x/index.js`);
  expect(existsSync(kept)).toBe(false);
  expect(fleet.ledger()).not.toContain('kept in');
});

test("what is left in the checkout's own stash is kept as a patch", async () => {
  const { fleet, kept } = await retired(
    'echo draft >>.gitignore; echo idea >idea.txt; git stash -u -- .gitignore idea.txt',
  );
  fleet.repo.git('apply', join(kept, readdirSync(kept)[0]));
  expect(fleet.repo.git('status', '--short', '.gitignore', 'idea.txt')).toBe('M .gitignore\n?? idea.txt');
});
