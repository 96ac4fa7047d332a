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
    for (const { id, park } of units) expect(park?.why, id).toMatch(/tests of BASE and gives no reason/);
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

test.each(['Jest', 'Vitest', 'Mocha'])(
  '%s is made to name its tests, so a skip of one that passes needs a reason',
  LONG,
  async (name) => {
    const project = PROJECTS[name];
    const fleet = fleetOn(project);
    await fleet.edits('a', [[project.tests, ...project.skip]]);

    await fleet.run('run');

    expect((await fleet.unit('a')).findings[0]).toContain(
      '- skipped: test/calc.test.js › adds\n\nThe tests have',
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
  // BASE and the head, whose tree the merge has too.
  expect(fleet.staged('runs')).toBe('\n\n');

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
  await screen.shows('verified');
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

  expect((await fleet.unit('a')).findings[0]).toMatch(/tests of BASE and gives no reason: gone: t\/one\n/);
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

const node = PROJECTS['node:test'];
const PLAIN = "require('node:assert').equal(require('../calc.js').add(2, 3), 5);\n";
const findingOf = async (fleet, id = 'a') => {
  await fleet.run('run');
  return (await fleet.unit(id)).findings.join();
};

test('a test that is deleted during an outage that it would fail in needs a reason all the same', async () => {
  const needy =
    "require('node:test').test('db', () => require('node:fs').accessSync(process.env.STAGE + '/up'));\n";
  const fleet = fleetOn({ files: { ...node.files, 'test/db.test.js': needy } });
  fleet.open('up');
  await fleet.add('a', 'rm "$STAGE/up"; git rm -q test/db.test.js; build');

  expect(await findingOf(fleet)).toContain('gone: test/db.test.js › db');
});

test('a red BASE is not mended by deleting the test that fails', async () => {
  const files = { ...node.files, 'calc.js': node.files['calc.js'].replace(...BREAK) };
  const fleet = fleetOn({ files });
  await fleet.edits('a', [[node.tests, ...node.remove]]);
  await fleet.ok('dispatch', 'a');

  expect((await fleet.reaches('a', 'parked')).findings[0]).toContain('gone: test/calc.test.js › adds');
});

test('an early exit is seen in a file of plain asserts, beside tests that have names', async () => {
  const other = "require('node:test').test('other', () => {});\n";
  const fleet = fleetOn({ files: { ...node.files, [node.tests]: PLAIN, 'test/other.test.js': other } });
  await fleet.edits('a', [
    [node.source, ...BREAK],
    [node.source, ...node.exit],
  ]);

  expect(await findingOf(fleet)).toContain('a new exit with status 0');
});

test('a file that the runner names is a test, whatever testFiles says', async () => {
  const fleet = fleetOn(node, { config: { testFiles: [] } });
  await fleet.edits('a', [
    [node.source, ...BREAK],
    [node.tests, ...node.loosen],
  ]);

  expect(await findingOf(fleet)).toContain('fails as BASE has it: test/calc.test.js › adds');
});

test('a new program that exits, a first dependency and a Makefile that no check runs need no reason', async () => {
  const files = {
    ...node.files,
    'package.json': '{"scripts":{"test":"for t in test/*.js; do node $t || exit 1; done"}}',
    [node.tests]: PLAIN,
    Makefile: 'docs:\n\techo old\n',
    '.gitignore': 'node_modules\n',
  };
  const fleet = fleetOn({ files }, { env: { npm_config_offline: 'true', npm_config_audit: 'false' } });
  await fleet.edits('a', [
    ['cli.js', '', "console.log(require('one'));\nprocess.exit(0);\n"],
    ['one/package.json', '', '{"name":"one","version":"1.0.0"}'],
    ['one/index.js', '', 'module.exports = 1;\n'],
    ['package.json', '{', '{"dependencies":{"one":"file:one"},'],
    ['test/cli.js', '', "require('node:child_process').execSync('node cli.js');\n"],
    ['Makefile', 'old', 'new'],
  ]);

  await fleet.ok('run');
});

test('a new source file in the Makefile needs no reason', async () => {
  const fleet = fleetOn(PROJECTS.make);
  await fleet.edits('a', [
    ['util.c', '', 'int plus(int a, int b) { return a + b; }\n'],
    ['calc.c', /int add[\s\S]*/, 'int plus(int, int);\nint add(int a, int b) { return plus(a, b); }\n'],
    ['Makefile', 'calc.c', 'calc.c util.c'],
  ]);

  await fleet.ok('run');
});
