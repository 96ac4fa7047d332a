import { expect, test } from 'vitest';
import { fleetOn } from './projects.ts';

const files = {
  '.github/workflows/ci.yml': 'run: the tests\n',
  'zz/test/last.sh': 'strict\n',
  'db/schema.sql': '1\n',
  'package-lock.json': '',
  'zz/code.txt': '',
};

test('whatever judges the work comes first in the prompt of its reviewer, whatever bulk goes before it', async () => {
  const fleet = fleetOn({ files });
  await fleet.add(
    'a',
    `git mv .github/workflows/ci.yml ci.off; echo loose >zz/test/last.sh; seq 100000 >package-lock.json
    mkdir aa; seq 5100 | (cd aa; xargs touch); git add -A; git commit -qm Bulk; "$PANEFLEET" done`,
  );
  await fleet.add(
    'b',
    'seq 100000 >yarn.lock; echo real work >zz/code.txt; git add -A; git commit -qm Lock; "$PANEFLEET" done',
  );

  await fleet.ok('run');

  expect(fleet.staged('a.reviewer.1.prompt')).toMatch(
    /- \.github\/workflows\/ci\.yml \(deleted or renamed\)[\s\S]*-run: the tests[\s\S]*-strict\n\+loose[\s\S]*## The rest of the diff/,
  );
  expect(fleet.staged('b.reviewer.1.prompt')).toMatch(/\+real work[\s\S]*yarn\.lock/);
});

test('a protected file changes only with the approval of a person', async () => {
  const fleet = fleetOn({ files }, { config: { protect: ['db/'] } });
  await fleet.add('a', 'git mv db/schema.sql schema.sql; build');
  await fleet.add('b', 'build');

  expect(await fleet.run('run')).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/a .*awaits your approval.*db\/schema\.sql/),
  });

  const { headSha, verdicts } = await fleet.unit('a');
  expect(verdicts).toMatchObject([{ by: 'critic', pass: true }]);
  expect((await fleet.unit('b')).state).toBe('merged');
  expect((await fleet.run('merge', 'a')).status).toBe(3);
  expect(
    (await fleet.run('approve', 'a', '--sha', headSha, { env: { PANEFLEET_COORDINATOR: 'lead' } })).status,
  ).toBe(3);
  await fleet.ok('approve', 'a', '--sha', headSha);
  await fleet.reaches('a', 'merged');
});

test('a file that is protected after its change was reviewed still waits for a person', async () => {
  const fleet = fleetOn({ files });
  await fleet.add('a', 'commit db/schema.sql; build');
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'built');
  await fleet.ok('review', 'a');
  await fleet.reaches('a', 'reviewed');

  fleet.configure({ protect: ['db/**'] });

  expect((await fleet.run('run')).stderr).toContain('changes the protected db/schema.sql');
});

const manifest = (claim) => `echo '{"criteria":[{"id":"C1",${claim}}]}' | "$PANEFLEET" done --manifest -`;

test('met with no evidence is refused', async () => {
  const fleet = fleetOn({ files });
  const claims = ['"status":"met"', '"status":"met","evidence":" "', '"status":"met","evidence":"I ran it"'];
  await fleet.add(
    'a',
    `commit a.txt; ${claims.map((claim) => `${manifest(claim)} 2>>"$STAGE/said"`).join('; ')}`,
    '--criterion',
    'It works',
  );

  await fleet.ok('run');

  expect(fleet.staged('said').match(/C1 is called met with no evidence/g)).toHaveLength(2);
});

test('a debt whose taker parks comes to a person', async () => {
  const fleet = fleetOn({ files });
  await fleet.add(
    'a',
    `commit a.txt; ${manifest('"status":"delegated","to":"taker"')}`,
    '--criterion',
    'It works',
  );
  await fleet.add('taker', '"$PANEFLEET" park --class out-of-scope --why "Not mine"', '--after', 'a');

  await fleet.run('run');

  expect((await fleet.status()).attention).toMatchObject([
    { unit: 'taker', text: expect.stringContaining('nobody meets C1 of a (It works)') },
  ]);
});
