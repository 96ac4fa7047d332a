import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { githubFleet, PASS } from '../support/github/fleet.ts';

const RIVAL_CODE = { 'parse.js': 'const a = 1;\nconst port = Number(text) || 80;\n' };
const REAL = "--finding 'parse.js:2: `const port = Number(text) || 80;` Port 0 becomes 80, @rival.'";
const INVENTED = "--finding 'parse.js:1: `eval(text);` This runs the input.'";

test('ten issues, with rivals arriving midway, end in pull requests, assist comments and parks', async () => {
  const { fleet, hub, upstream, fork, issues, importIssues, ourPulls, logs } =
    await githubFleet('contribute');
  issues(10);
  const early = upstream.rival('Fixes #1', RIVAL_CODE);
  const sound = upstream.rival('Closes #2', RIVAL_CODE);
  fleet.script({
    builder: 'mark "$PANEFLEET_UNIT"; gate go; build',
    'gh-1.reviewer': `"$PANEFLEET" verdict fail ${REAL} ${INVENTED}`,
    'gh-2.reviewer': `"$PANEFLEET" verdict fail ${INVENTED}`,
    'gh-3.reviewer': `grep -q 'Review rival' "$PANEFLEET_PROMPT_FILE" || ${PASS}; "$PANEFLEET" verdict fail ${REAL}`,
    'gh-8.builder': '"$PANEFLEET" park --class refuted --why "It works as documented"',
  });
  await importIssues();
  await fleet.ok('run', '--detach');
  for (const id of ['gh-3', 'gh-4', 'gh-5']) await fleet.marked(id);

  // Two rivals are for work in flight, one is for work not begun, and one issue is closed elsewhere.
  const better = upstream.rival('fix: #3', RIVAL_CODE);
  const stalled = upstream.rival('Resolves https://github.test/acme/widgets/issues/4');
  upstream.rival('Fixes #9, and mentions #7');
  upstream.close(10);
  await logs(/RUN-LEVEL INCIDENT: a rival for work in flight, gh-4/);
  fleet.open('go');
  expect((await fleet.run('run')).status).toBe(3);
  const frozen = await fleet.status();
  expect(frozen.run.github.frozen).toContain(`#${better.number}`);
  expect(frozen.units.filter(({ flags }) => flags.REVIEWED)).toHaveLength(5);
  expect(hub.seen(/^(POST|PUT) \/repos/)).toEqual([]);
  expect(fork.git('for-each-ref', 'refs/heads/panefleet')).toBe('');

  await fleet.ok('alternative', 'gh-4', '--why', 'Theirs has stalled');
  await fleet.ok('unfreeze');
  await fleet.run('run');
  const drafts = JSON.parse(await fleet.ok('drafts', '--json'));
  expect(drafts.map(({ unit }) => unit)).toEqual(['gh-1', 'gh-3', 'gh-4', 'gh-5', 'gh-6', 'gh-7']);
  expect(hub.seen(/^(POST|PUT) \/repos/)).toEqual([]);
  for (const { unit, key } of drafts) await fleet.ok('post', unit, '--draft', key);
  await fleet.run('run');

  const { run, units } = await fleet.status();
  expect(run.outcome).toBe('CONTRIBUTED-WITH-PARKED');
  expect(units.map(({ state, park }) => park?.class ?? state)).toEqual([
    ...Array(3).fill('externally-covered'),
    ...Array(4).fill('delivered'),
    'refuted',
    'externally-covered',
    'externally-resolved',
  ]);
  expect(ourPulls().map(({ head }) => [head.source, head.sha])).toEqual(
    units.slice(3, 7).map(({ headSha }) => [fork, headSha]),
  );
  expect(ourPulls()[0].body).toContain(`An alternative to #${stalled.number}: Theirs has stalled`);
  for (const rival of [early, better]) {
    expect(rival.comments).toHaveLength(1);
    expect(rival.comments[0].body).toContain(rival.head.sha);
    expect(rival.comments[0].body).toContain(
      'const port = Number(text) || 80;\n```\nPort 0 becomes 80, `@rival`.',
    );
    expect(rival.comments[0].body).not.toContain('eval');
  }
  expect([sound.comments, stalled.comments]).toEqual([[], []]);
  expect(fleet.ledger()).not.toContain('MERGED=t');
  expect(fleet.ledger()).toMatch(
    /at the close: issues open at T0 10, open now 9, .* pull requests open at T0 2, open now 9, new since T0 7/,
  );
  expect(upstream.git('for-each-ref', 'refs/heads/panefleet')).toBe('');

  // Worktrees stay until `clean` finds each one clean and pushed.
  const [unpushed, dirty, ...safe] = units.slice(2, 7).map(({ worktree }) => worktree);
  writeFileSync(join(dirty, 'notes.txt'), 'Only here\n');
  expect(safe.map(existsSync)).toEqual([true, true, true]);
  await fleet.ok('clean');
  expect([unpushed, dirty, ...safe].map(existsSync)).toEqual([true, true, false, false, false]);
}, 300_000);

test("with the config's leave it posts unasked, follows up, and never claims a merge", async () => {
  const { fleet, upstream, ourPulls, logs } = await githubFleet('contribute', {
    github: { postWithoutAsking: true },
  });
  await fleet.add('a');
  await fleet.ok('run');
  expect((await fleet.status()).run.outcome).toBe('CONTRIBUTED');
  expect((await fleet.run('merge', 'a')).status).toBe(3);
  await fleet.ok('clean');

  upstream.review(1, 'acme', 'CHANGES_REQUESTED', 'Please add a test');
  fleet.script({ builder: 'commit a.test.txt; "$PANEFLEET" done --summary "Added one"' });
  await logs(/posted a reply[\s\S]*FOLLOWED_UP=t[\s\S]*OUTCOME CONTRIBUTED/);
  const { headSha } = await fleet.unit('a');
  expect(ourPulls()).toMatchObject([
    { head: { sha: headSha }, comments: [{ body: expect.stringMatching(/^Added one/) }] },
  ]);

  const { id } = upstream.reviewComment(1, 'acme', 'Why this name?');
  upstream.reviewComment(1, 'me', 'It matches the others.', { thread: id });
  await fleet.ok('run');
  expect((await fleet.status()).attention).toEqual([]);
  expect(fleet.staged('starts')).not.toContain('a.builder.3');

  upstream.merge(1);
  await logs('accepted upstream');
  expect(await fleet.unit('a')).toMatchObject({ state: 'delivered', flags: { MERGED: false } });
});

test('a draft is withdrawn when the rival moves, and a discarded one is never posted', async () => {
  const { fleet, hub, upstream, issues, importIssues, logs } = await githubFleet('contribute');
  issues(2);
  const rival = upstream.rival('Fixes #1', RIVAL_CODE);
  fleet.script({ 'gh-1.reviewer': `ls >"$STAGE/files"; "$PANEFLEET" verdict fail ${REAL}` });
  await importIssues();
  await fleet.run('run');
  expect(await fleet.ok('drafts')).toMatch(
    /gh-1: an assist comment on acme\/widgets#3[\s\S]*gh-2: a pull request/,
  );
  expect(fleet.staged('files')).toBe('README.md\n');

  upstream.push(rival.head.branch, { 'parse.js': 'const port = Number(text);\n' });
  await logs(/withdrew the draft of an assist comment[\s\S]*0 confirmed findings, 1 dropped/);
  expect((await fleet.run('post', 'gh-1')).status).toBe(3);
  await fleet.ok('post', 'gh-2', '--discard');
  await logs('OUTCOME CONTRIBUTED-WITH-PARKED');
  expect(hub.seen(/^POST \/repos/)).toEqual([]);
});

test('without a fork nothing is pushed, and the way to mend that is named', async () => {
  const { fleet, upstream, fork } = await githubFleet('contribute', { github: { postWithoutAsking: true } });
  fleet.repo.git('remote', 'remove', 'mine');
  await fleet.add('a');
  expect((await fleet.run('run')).status).toBe(3);
  expect((await fleet.status()).attention).toMatchObject([
    { text: expect.stringContaining('No remote is your fork') },
  ]);
  expect(upstream.tip('panefleet/test/a')).toBe(null);

  // As `gh repo fork` leaves a clone.
  fleet.repo.git('remote', 'rename', 'origin', 'upstream');
  fleet.repo.git('remote', 'add', 'origin', fork.dir);
  await fleet.ok('run');
  expect(fork.tip('panefleet/test/a')).toBe((await fleet.unit('a')).headSha);
});

test('a person can have a rival reviewed with autopilot off, and stop ends that for good', async () => {
  const { fleet, upstream, issues, importIssues, logs } = await githubFleet('contribute');
  issues(1, { user: 'stranger' });
  upstream.rival('Fixes #1', RIVAL_CODE);
  fleet.script({ 'gh-1.reviewer.1': 'mark reviewing; stay', reviewer: `"$PANEFLEET" verdict fail ${REAL}` });
  await importIssues();
  await fleet.ok('assist', 'gh-1');
  await fleet.marked('reviewing');
  await fleet.ok('stop');
  expect((await fleet.status()).panes).toEqual([]);
  await fleet.ok('assist', 'gh-1');
  await logs('drafted an assist comment on acme/widgets#2');
  expect((await fleet.run('assist', 'gh-1')).status).toBe(3);
});
