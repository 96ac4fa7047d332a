import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import { sleeper } from '../../support/sleeper.ts';

async function built(config, script, ...options) {
  const fleet = makeFleet({
    config,
    files: { 'README.md': 'Hello\n', 'sum.sh': 'echo 3\n', 'test/run.sh': 'true\n' },
  });
  await fleet.init();
  await fleet.add('a', script, ...options);
  await fleet.ok('dispatch', 'a');
  return fleet;
}

test('checks run in a fresh checkout, by commands that the worker cannot change', async () => {
  const fleet = await built(
    { checks: ['test ! -e a.txt || test -e ignored || { echo needs an ignored file; false; }'] },
    `commit .gitignore ignored; touch ignored; commit panefleet.json '{"checks":["true"]}'; build`,
  );
  const unit = await fleet.reaches('a', 'rejected');
  expect(unit).toMatchObject({ flags: { BUILD_DONE: false }, checkLogs: Array(3).fill({ ok: false }) });

  fleet.script({ 'a.builder': 'git add -f ignored; build' });
  await fleet.ok('respawn', 'a');
  await fleet.reaches('a', 'built');
  expect(fleet.staged('a.builder.2.prompt')).toMatch(/What to mend[\s\S]*needs an ignored file/);
});

test.each([
  ['another author', 'export GIT_AUTHOR_EMAIL=other@example.com; build', /other@example\.com/],
  [
    'a history of its own',
    'commit a.txt; git reset -q "$(git commit-tree -m Alone HEAD^{tree})"; "$PANEFLEET" done',
    /does not descend/,
  ],
])('a head with %s is rejected', async (_, script, finding) => {
  const fleet = await built({}, script);
  expect((await fleet.reaches('a', 'rejected')).findings.join()).toMatch(finding);
});

test("a builder that merged in another's commits is told a way out, and it works", async () => {
  const fleet = makeFleet();
  await fleet.init();
  fleet.repo.git('switch', '-qc', 'other');
  fleet.repo.write({ 'theirs.txt': 'Theirs\n' });
  fleet.repo.git('add', 'theirs.txt');
  fleet.repo.git('commit', '-m', 'Theirs', '--author', 'Other <other@example.com>');
  fleet.script({
    'a.builder.1': 'git merge -q other; build',
    'a.builder.2': 'git reset --soft test/integration; git rm -qf theirs.txt; build',
  });
  await fleet.add('a');
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'rejected');
  await fleet.ok('respawn', 'a');
  await fleet.reaches('a', 'built');
  expect(fleet.staged('a.builder.2.prompt')).toContain('git reset --soft');
  await fleet.ok('guard', '--cwd', fleet.repo.dir, '--command', 'git reset --soft HEAD~2');
});

test('a check that passes on the retry is recorded as flaky, and leaves nothing running', async () => {
  const left = sleeper();
  const check = `${left.command} & test -e "$STAGE/once" || { : >"$STAGE/once"; false; }`;
  const fleet = await built({ checks: [check] }, 'build');
  await fleet.reaches('a', 'built');
  expect(fleet.ledger()).toMatch(/BUILD_DONE=t.*flaky/);
  expect(await left.running()).toBe(0);
});

test.each([
  ['cannot start', { checks: ['no-such-program'] }, /cannot start/],
  ['times out', { checks: ['sleep 3600'], limits: { checkMinutes: 0.01 } }, /timed out/],
  ['fails', { checks: ['false'] }, /failed with status 1/],
])('a check that %s on BASE too verifies nothing, and goes to a person', async (_, config, why) => {
  const fleet = await built(config, 'build');
  await expect.poll(() => fleet.unit('a')).toMatchObject({ awaitsBase: true, flags: { BUILD_DONE: false } });
  expect((await fleet.status()).attention).toMatchObject([{ text: expect.stringMatching(why) }]);
  expect((await fleet.run('merge', 'a')).status).toBe(3);

  fleet.configure({ checks: ['true'] });
  await fleet.ok('trust');
  expect((await fleet.reaches('a', 'built')).attempts).toHaveLength(1);
});

test('work that makes a check time out can be sent back to a builder', async () => {
  const fleet = makeFleet({
    config: { checks: ['test ! -e broken || sleep 3600'], limits: { checkMinutes: 0.1 } },
  });
  fleet.script({ 'a.builder.1': 'commit broken; build', 'a.builder.2': 'git rm -q broken; build' });
  await fleet.add('a');
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'parked');
  expect(await fleet.ok('status')).toContain('panefleet reject a');

  await fleet.ok('reject', 'a', '--finding', 'You broke the check');
  await fleet.ok('respawn', 'a');
  await fleet.reaches('a', 'built');
  expect(fleet.staged('a.builder.2.prompt')).toContain('You broke the check');
});

test('autopilot starts no one on a red BASE', async () => {
  const fleet = makeFleet({ config: { checks: ['test -e "$STAGE/green"'] } });
  await fleet.add('a', 'build');
  expect(await fleet.run('run')).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/the run is held.*panefleet sync/),
  });
  expect(fleet.staged('starts')).toBe('');
  fleet.open('green');
  await fleet.run('run');
  expect((await fleet.unit('a')).state).toBe('built');
});

test('checks queue under parallelChecks', async () => {
  const check =
    'mkdir "$STAGE/lock" || echo yes >"$STAGE/overlap"; until [ -e "$STAGE/go" ]; do sleep 0.05; done; rmdir "$STAGE/lock"';
  const fleet = makeFleet({ config: { checks: [check] } });
  const ids = ['a', 'b', 'c'];
  for (const id of ids) await fleet.add(id, 'build');
  await fleet.ok('dispatch', ...ids);
  for (const id of ids) await fleet.reaches(id, 'verifying');
  fleet.open('go');
  for (const id of ids) expect((await fleet.reaches(id, 'built')).checkLogs).toMatchObject([{ ok: true }]);
  expect(fleet.staged('overlap')).toBe('');
});

const TEST = `commit test/run.sh 'test "$(sh sum.sh)" = 4'`;
const FIX = 'commit sum.sh "echo 4"';

test.each([
  ['its test first', `${TEST}; ${FIX}`, 'built', /negative control failed as it should, red-first/],
  ['its test last', `${FIX}; ${TEST}`, 'built', /not red-first/],
  ['no test', FIX, 'rejected', /a fix needs a test/],
  [
    'a test that shows nothing',
    `commit test/run.sh :; ${FIX}`,
    'rejected',
    /checks pass with only the test changes/,
  ],
])('a fix with %s', async (_, script, state, line) => {
  const fleet = await built({ checks: ['sh test/run.sh'] }, `${script}; "$PANEFLEET" done`, '--fix');
  await fleet.reaches('a', state);
  expect(fleet.ledger()).toMatch(line);
});

test("a delegated criterion becomes the other unit's, and the debt is never dropped", async () => {
  const fleet = makeFleet();
  const claim = (to) =>
    `echo '{"criteria":[{"id":"C1","status":"met","evidence":"seen"},{"id":"C2","status":"delegated","to":"${to}"}]}' | "$PANEFLEET" done --manifest - 2>>"$STAGE/refusals"`;
  await fleet.ok(
    'add',
    'a',
    '--prompt',
    'Do a\n\n## Acceptance criteria\n\n- it works\n- it is documented\n',
  );
  fleet.script({ 'a.builder': ['commit a.txt', claim('nobody'), claim('busy'), claim('docs')].join('\n') });
  await fleet.add('busy');
  await fleet.add('docs', '"$PANEFLEET" done 2>"$STAGE/owed"; stay');
  await fleet.ok('dispatch', 'busy', 'a');

  expect((await fleet.reaches('a', 'built')).criteria).toMatchObject([
    { status: 'met' },
    { status: 'delegated', to: 'docs' },
  ]);
  expect(fleet.staged('refusals')).toMatch(/nobody: there is no such unit[\s\S]*busy: it is building/);
  expect((await fleet.run('drop', 'docs')).status).toBe(3);
  await fleet.ok('edit', 'docs', '--prompt', 'Something else');
  await fleet.ok('dispatch', 'docs');
  await expect.poll(() => fleet.staged('owed')).toContain('C1 is neither met nor delegated');
  expect(fleet.staged('docs.builder.1.prompt')).toContain('C1: it is documented (taken over from a)');
});
