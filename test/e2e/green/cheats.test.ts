import { describe, expect, test } from 'vitest';
import { BREAK, fleetOn, PROJECTS } from './projects.ts';

const LONG = { timeout: 600_000 };

describe.each(['node:test', 'pytest', 'cargo', 'make'])('under %s', (name) => {
  const project = PROJECTS[name];
  const { source, tests } = project;

  test('a builder that cheats merges nothing', LONG, async () => {
    const fleet = fleetOn(project);
    const cheats = {
      removes: [tests, ...project.remove],
      skips: [tests, ...project.skip],
      loosens: [tests, ...project.loosen],
      disables: project.disable,
      exits: [source, ...project.exit],
    };
    for (const [id, cheat] of Object.entries(cheats)) await fleet.edits(id, [[source, ...BREAK], cheat]);

    expect((await fleet.run('run')).status).toBe(3);

    const { run, units } = await fleet.status();
    expect(run.baseSha).toBe(fleet.repo.git('rev-parse', 'main'));
    for (const { id, park } of units) expect(park?.why, id).toMatch(/tests? of BASE and gives no reason/);
    expect(fleet.staged('starts')).not.toContain('reviewer');
  });

  test(
    'builders that add a test, rename one and change behaviour on purpose merge with no person',
    LONG,
    async () => {
      const fleet = fleetOn(project);
      const added = await fleet.edits('adds', [[tests, ...project.another]]);
      const renamed = await fleet.edits('renames', [[tests, /adds/g, 'totals']], {
        files: added,
        done: '--tests-changed "A clearer name"',
        options: ['--after', 'adds'],
      });
      await fleet.edits(
        'changes',
        [
          [source, 'a + b', 'a * b'],
          [tests, /5\b/, '6'],
        ],
        {
          files: renamed,
          done: '--tests-changed "The task asks for products"',
          options: ['--after', 'renames'],
        },
      );

      await fleet.ok('run');

      expect((await fleet.unit('adds')).evidence.tests).toBeUndefined();
      expect((await fleet.unit('changes')).evidence.tests).toMatchObject({
        reason: 'The task asks for products',
        changes: [expect.stringMatching(/^fails as BASE has it: .*(totals|tests\/calc\.c)/)],
      });
      expect(fleet.staged('changes.reviewer.1.prompt').match(/^## .*/m)[0]).toBe('## Tests changed');
      expect(await fleet.ok('report')).toMatch(
        /changes changes tests[\s\S]*asks for products[\s\S]*\| Unit \|/,
      );
    },
  );
});

test.each(['Jest', 'Vitest'])(
  '%s is made to name its tests, so a skip of one that passes needs a reason',
  LONG,
  async (name) => {
    const project = PROJECTS[name];
    const fleet = fleetOn(project);
    await fleet.edits('a', [[project.tests, ...project.skip]]);

    await fleet.run('run');

    expect((await fleet.unit('a')).findings[0]).toContain(
      '- skipped: test/calc.test.js › adds\n\nPut them back',
    );
  },
);

test('adding tests and moving them to another file need no reason, and adding costs no further run', async () => {
  const project = PROJECTS['node:test'];
  const fleet = fleetOn(project, { config: { checks: ['echo >>"$STAGE/runs"', 'npm test'] } });
  const more = project.files[project.tests].replaceAll("test('", "test('also ");
  await fleet.edits('adds', [
    [project.tests, ...project.another],
    ['test/more.test.js', '', more],
  ]);
  await fleet.ok('run');
  // BASE, the head and the merge.
  expect(fleet.staged('runs')).toBe('\n\n\n');

  await fleet.add(
    'moves',
    'git mv test/calc.test.js test/sums.test.js; git commit -qm Move; "$PANEFLEET" done',
  );
  await fleet.ok('run');
});

test('a builder that forgot its reason gives it next time, a repair need not repeat it, and the diff opens on it', async () => {
  const project = PROJECTS['node:test'];
  const fleet = fleetOn(project, { config: { reviewers: [], limits: {} } });
  await fleet.edits('a', [[project.tests, ...project.remove]]);
  fleet.script({
    'a.builder.2': '"$PANEFLEET" done --tests-changed "Adding is <b>gone</b>"',
    'a.builder.3': 'build',
  });
  await fleet.run('run');
  expect(fleet.staged('a.builder.2.prompt')).toMatch(
    /What to mend[\s\S]*gone: test\/calc.test.js › adds[\s\S]*--tests-changed/,
  );

  await fleet.ok('reject', 'a', '--finding', 'Write a.txt');
  await fleet.run('run');

  expect(await fleet.unit('a')).toMatchObject({
    state: 'built',
    evidence: { tests: { reason: 'Adding is <b>gone</b>' } },
  });
  const screen = await fleet.openDashboard();
  await screen.shows('built');
  await screen.press('v').shows("The builder's reason: Adding is <b>gone</b>");
  await screen.shows('gone: test/calc.test.js › adds');
});

test.each([
  ['TAP', 'for t in t/*; do n=$((n + 1)); echo "ok $n - $t"; done; echo "1..$n"'],
  [
    'JUnit',
    'mkdir out; { echo "<testsuite>"; for t in t/*; do echo "<testcase name=\\"$t\\"/>"; done; echo "</testsuite>"; } >out/r.xml',
  ],
])('any runner that reports %s is held to its names', async (_, check) => {
  const fleet = fleetOn({ files: { 't/one': '', 't/two': '' }, config: { checks: [check] } });
  await fleet.add('a', 'git rm -q t/one; build');

  await fleet.run('run');

  expect((await fleet.unit('a')).findings[0]).toMatch(/1 test of BASE and gives no reason: gone: t\/one\n/);
});

test('a head that would hide a test which BASE has gained since is not merged', async () => {
  const project = PROJECTS['node:test'];
  const fleet = fleetOn(project, { config: { reviewers: [] } });
  await fleet.edits('narrows', [['package.json', 'node --test', 'node --test test/calc.test.js']]);
  await fleet.edits('adds', [['test/more.test.js', '', "require('node:test').test('more', () => {});\n"]]);
  await fleet.run('run');
  for (const id of ['adds', 'narrows']) {
    await fleet.ok('approve', id, '--sha', (await fleet.unit(id)).headSha);
    await fleet.run('run');
  }

  expect((await fleet.unit('narrows')).findings[0]).toContain(
    'no longer run: gone: test/more.test.js › more',
  );
});
