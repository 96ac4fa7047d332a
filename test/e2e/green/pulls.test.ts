import { expect, test } from 'vitest';
import { scripted } from '../../support/fleet.ts';
import { githubFleet } from '../../support/github/fleet.ts';

const AUTO = { config: { autoMerge: true } };

test('a unit is not merged until the real workflow has passed, and a failure that was run again blames nobody', async () => {
  const { fleet, hub, upstream, ourPulls } = await githubFleet('pr', { ci: () => [], ...AUTO });
  await fleet.add('a');
  await fleet.ok('run', '--detach');
  const { headSha } = await fleet.reaches('a', 'checking');
  const labeler = { name: 'Sort', event: 'pull_request_target', conclusion: 'success' };
  async function shows(conclusions, jobs) {
    upstream.workflows.set(headSha, [
      labeler,
      ...conclusions.map((conclusion) => ({ name: 'CI', conclusion })),
    ]);
    const tests = jobs.map((conclusion, at) => ({ name: 'test', conclusion, run: at + 1 }));
    upstream.checks.set(headSha, [{ name: 'sort', conclusion: 'success', run: 0 }, ...tests]);
  }
  const note = () => expect.poll(async () => (await fleet.unit('a')).note);

  await shows([null], []);
  await note().toBe('waits for checks on #1: the workflow CI');
  await shows(['startup_failure'], []);
  await note().toContain('the workflow CI (startup_failure)');
  await shows(['skipped'], ['skipped']);
  await note().toContain('one that tests this commit, unlike sort, test (skipped)');
  expect(hub.seen(/^PUT/)).toEqual([]);

  await shows(['failure', 'success'], ['failure', 'success']);
  await fleet.reaches('a', 'merged');
  expect([ourPulls()[0].head.sha, fleet.staged('a.builder.2.prompt')]).toEqual([headSha, '']);
});

const CLASH = '! { test -e a.txt && test -e theirs.txt; }';
const ON_MERGE = 'git rev-parse -q --verify HEAD^2';

test.for(['during the checks', 'after the checks'])(
  'a push to BASE %s on the merged result has it checked again',
  async (when) => {
    const hold = `if ${ON_MERGE}; then : >"$STAGE/trying"; until [ -e "$STAGE/go" ]; do sleep 0.05; done; fi`;
    const { fleet, hub, upstream, logs } = await githubFleet('pr', {
      config: { checks: [{ run: hold, cache: false }, CLASH] },
      github: { pollSeconds: 3600 },
    });
    await fleet.add('a');
    await fleet.run('run');
    await fleet.ok('pause');
    const merging = fleet.run('merge', 'a');
    await fleet.marked('trying');
    const push = () => upstream.push('main', { 'theirs.txt': '' });
    if (when === 'during the checks') push();
    // Just before the merge, GitHub is asked which methods the rules allow.
    else hub.fault(/rules\/branches/, { before: push });
    fleet.open('go');
    await merging;
    await logs('rejected: merge failed · merged with main, ');
    expect(hub.seen(/^PUT/)).toEqual([]);
  },
);

test('a push to BASE that GitHub takes in the instant of the merge is an incident', async () => {
  const { fleet, hub, upstream, logs } = await githubFleet('pr', {
    config: { checks: [CLASH], autoMerge: true },
  });
  hub.fault(/^PUT/, { before: () => upstream.push('main', { 'theirs.txt': '' }) });
  await fleet.add('a');
  await fleet.ok('run', '--detach');
  await logs('INCIDENT: main moved as GitHub merged #1, so no check has run on');
});

test('a pull request for work that no check ran on says so', async () => {
  const { fleet, ourPulls } = await githubFleet('pr', { config: { checks: [] } });
  await fleet.add('a');
  await fleet.run('run');
  expect(ourPulls()[0].body).toContain('unchecked');
  expect(ourPulls()[0].body).not.toMatch(/verified|checks? passed/);
});

test('the tests that a unit changes head its pull request, also where a repair changes them', async () => {
  const { fleet, upstream, ourPulls } = await githubFleet('pr', {
    init: false,
    config: { checks: ['for each in test/*.sh; do sh "$each" || exit 1; done'] },
  });
  upstream.push('main', { 'test/old.sh': 'test ! -e b.txt\n' });
  await fleet.init();
  const changing = `commit b.txt; commit test/old.sh true; build --summary Mine --tests-changed 'It fixes #3'`;
  fleet.script({ 'a.builder.2': changing, 'c.builder': changing });
  for (const id of ['a', 'c']) await fleet.add(id);
  await fleet.run('run');
  await fleet.ok('reject', 'a', '--finding', 'It needs b.txt');
  await fleet.run('run');
  const headed = expect.stringMatching(/^\[Tests changed\] .*It fixes `#3`\n- .*test\/old.sh/);
  expect(ourPulls().map(({ body }) => body)).toEqual([headed, headed]);
});

const met = (id) => ({ id, status: 'met', evidence: 'The new file' });
const handed = (id, to) => ({ id, status: 'delegated', to });
const done = (...criteria) => `echo '${JSON.stringify({ criteria })}' | "$PANEFLEET" done --manifest -`;
const work = (...criteria) => `commit "$PANEFLEET_UNIT.txt"; ${done(...criteria)}`;

/** The unit gh-1, for an issue with two criteria, and two units that could take them. */
async function owing(config = {}) {
  const world = await githubFleet('pr', { config });
  const { fleet, issues, importIssues, ourPulls } = world;
  const [issue] = issues(1, { body: '## Acceptance criteria\n\n- It works\n- It fixes #7 too\n' });
  await importIssues();
  for (const id of ['docs', 'last']) await fleet.add(id);
  const bodyOf = (id) => ourPulls().find(({ head }) => head.branch.endsWith(id))?.body;
  async function build(id, script) {
    fleet.script({ [`${id}.builder`]: script });
    await fleet.ok('dispatch', id);
    await fleet.reaches(id, 'built');
    await fleet.ok('review', id);
    await fleet.reaches(id, 'reviewed');
  }
  async function merge(id) {
    await fleet.run('merge', id);
    await fleet.reaches(id, 'merged');
  }
  return { ...world, issue, bodyOf, build, merge };
}

test('an issue stays open until the last unit of a chain of debts is merged', async () => {
  const { issue, bodyOf, build, merge } = await owing();
  await build('gh-1', work(met('C1'), handed('C2', 'docs')));
  expect(bodyOf('gh-1')).toContain('[Delegated] Not met here:\n- C2, to `docs`: It fixes `#7` too');
  await build('docs', work(handed('C1', 'last')));
  await build('last', work(met('C1')));
  for (const id of ['gh-1', 'docs', 'last']) expect(bodyOf(id)).toContain('Part of #1, which stays open');

  for (const id of ['gh-1', 'docs']) await merge(id);
  expect(issue.state).toBe('open');
  await merge('last');
  expect(issue.state).toBe('closed');
});

test("a repair that delegates takes the keyword out of the pull request, and leaves a person's words", async () => {
  const { fleet, issue, ourPulls, bodyOf, build, merge } = await owing();
  await build('gh-1', work(met('C1'), met('C2')));
  expect(bodyOf('gh-1')).toContain('Closes #1');
  ourPulls()[0].body = `Looks good\r\n\r\n${bodyOf('gh-1').replaceAll('\n', '\r\n')}`;
  await fleet.ok('reject', 'gh-1', '--finding', 'C2 is not met');
  await build('gh-1', work(met('C1'), handed('C2', 'docs')));
  await merge('gh-1');
  expect(bodyOf('gh-1')).toMatch(
    /^Looks good\n\nPart of #1.*\n\n\[Evidence\].*(\n- .*)+\n\n\[Delegated\].*\n- C2.*\n\nWritten by/,
  );
  expect(issue.state).toBe('open');
});

test("a commit's own keyword is reworded before it is pushed, and holds the merge once it is", async () => {
  const { fleet, hub, issue, build } = await owing();
  const closing = 'git commit -q --allow-empty -m "Fixes #1"';
  await build('gh-1', `${closing}; ${work(met('C1'), met('C2'))}`);
  await fleet.ok('reject', 'gh-1', '--finding', 'C2 is not met');
  const delegating = done(met('C1'), handed('C2', 'docs'));
  await build(
    'gh-1',
    `${closing}; ${delegating} 2>"$STAGE/said"; git commit -q --amend --allow-empty -m Part; ${delegating}`,
  );
  expect(fleet.staged('said').match(/would close #1/g)).toHaveLength(1);

  await fleet.run('merge', 'gh-1');
  expect((await fleet.reaches('gh-1', 'parked')).park.why).toContain('would close #1');
  expect([issue.state, hub.seen(/^PUT/)]).toEqual(['open', []]);
});

test('a builder in the sandbox, which hides the journal, is told of its keyword too', async () => {
  const { fleet, build } = await owing({ agents: { scripted: { ...scripted(), sandbox: true } } });
  const delegating = done(met('C1'), handed('C2', 'docs'));
  const closing = 'echo a >a.txt; git add a.txt; git commit -qm "Fixes #1"';
  await build(
    'gh-1',
    `${closing}; ${delegating} 2>"$STAGE/said"; git commit -q --amend -m Part; ${delegating}`,
  );
  expect(fleet.staged('said')).toContain('would close #1');
});
