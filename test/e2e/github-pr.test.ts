import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { githubFleet } from '../support/github/fleet.ts';

const BRANCH = 'panefleet/test/a';
const AUTO = { config: { autoMerge: true } };

/** Unit `a` under autopilot, once its pull request is green and waits for a person. */
async function greenPull(options) {
  const world = await githubFleet('pr', options);
  await world.fleet.add('a');
  await world.fleet.run('run');
  expect(await world.fleet.unit('a')).toMatchObject({
    state: 'reviewed',
    github: { pull: { checks: 'passed' } },
  });
  return world;
}

test("an issue becomes one pull request, and goes into the default branch on a person's merge", async () => {
  const { fleet, hub, upstream, issues, importIssues, ourPulls } = await githubFleet('pr', {
    methods: ['squash'],
  });
  const [issue] = issues(1, { title: 'It is broken' });
  fleet.script({ builder: 'build --title "Fix #9 again" --summary "It also fixes #7, @all"' });
  await importIssues();
  expect((await fleet.run('run')).status).toBe(3);

  const { headSha, worktree, flags } = await fleet.unit('gh-1');
  expect(flags).toMatchObject({ PR_OPEN: true, BOT: true, REVIEWED: true, MERGED: false });
  expect((await fleet.status()).attention).toMatchObject([{ kind: 'merge', unit: 'gh-1' }]);
  expect(ourPulls()).toMatchObject([
    { number: 2, base: 'main', title: 'Fix # 9 again', head: { sha: headSha } },
  ]);
  expect(ourPulls()[0].body).toContain('It also fixes `#7`, `@all`\n\nCloses #1\n');
  expect(hub.seen(/^PUT/)).toEqual([]);

  await fleet.ok('merge', 'gh-1');
  expect(hub.seen(/^PUT/)).toMatchObject([{ body: { sha: headSha, merge_method: 'squash' } }]);
  expect([issue.state, upstream.tip('panefleet/test/gh-1')]).toEqual(['closed', null]);
  expect(await fleet.unit('gh-1')).toMatchObject({
    state: 'merged',
    mergeCommit: upstream.tip('main'),
    flags: { MERGED: true, WT_CLEAN: true, FOLLOWED_UP: true },
  });
  expect(existsSync(worktree)).toBe(false);
  await fleet.ok('run');
  expect(await fleet.status()).toMatchObject({
    run: { outcome: 'DRY', baseSha: upstream.tip('main') },
    attention: [],
  });
});

test('no checks is not green: the unit parks after ciMinutes, and goes on when they come', async () => {
  const { fleet, hub, upstream } = await githubFleet('pr', { ci: () => [], ...AUTO });
  const config = { delivery: 'pr', reviewers: ['scripted'], autoMerge: true, github: { pollSeconds: 0.5 } };
  await fleet.add('a');
  await fleet.ok('run', '--detach');
  await expect.poll(async () => (await fleet.unit('a')).note).toBe('waits for checks to report on #1');
  // The note reads the same before GitHub has been asked.
  const journal = fleet.paths.journal((await fleet.status()).run.id);
  await expect.poll(() => readFileSync(journal, 'utf8')).toContain('github/looked');
  fleet.configure({ ...config, limits: { ciMinutes: 0.02 } });
  const { park, headSha } = await fleet.reaches('a', 'parked');
  expect(park.why).toContain('(limits.ciMinutes) for checks to report on #1');
  expect(park.why).toContain('If the repository has no CI, merge #1 on GitHub');
  expect(hub.seen(/^PUT/)).toEqual([]);

  fleet.configure(config);
  upstream.statuses.set(headSha, [{ context: 'ci/legacy', state: 'success' }]);
  await fleet.ok('unpark', 'a');
  await fleet.reaches('a', 'merged');
});

test("failed logs and a bot's findings go to a builder, and the same pull request is merged", async () => {
  const { fleet, upstream, ourPulls } = await githubFleet('pr', AUTO);
  let first = null;
  upstream.settings.ci = (sha) => {
    if (!first) upstream.reviewComment(1, 'lint[bot]', 'This name is unused', { path: 'a.txt' });
    first ??= sha;
    return [{ name: 'test', conclusion: sha === first ? 'failure' : 'success', log: 'expected 2, got 3' }];
  };
  await fleet.add('a', 'build --summary "Removed the name"');
  await fleet.ok('run');

  const prompt = fleet.staged('a.builder.2.prompt');
  expect(prompt).toMatch(/The check "test" failed on #1[\s\S]*expected 2, got 3/);
  expect(prompt).toMatch(/on a.txt:1[\s\S]*lint\[bot\]: This name is unused/);
  const { headSha, flags } = await fleet.unit('a');
  expect(flags).toMatchObject({ BOT: true, MERGED: true, FOLLOWED_UP: true });
  expect(ourPulls()).toMatchObject([
    {
      head: { sha: headSha },
      reviewComments: [
        {},
        {
          user: 'me',
          body: expect.stringContaining(`Removed the name\n\nThe branch now stands at ${headSha}`),
        },
      ],
    },
  ]);
});

test('a later thread is answered before FOLLOWED_UP, and a resolved one is left alone', async () => {
  const { fleet, upstream, ourPulls, logs } = await greenPull();
  upstream.reviewComment(1, 'acme', 'Settled elsewhere').resolved = true;
  const { id } = upstream.reviewComment(1, 'acme', 'Can this be null?');
  fleet.script({
    'a.builder': `mark judging; gate go; "$PANEFLEET" done --summary "T${id}: No, it is checked above."`,
  });
  await fleet.marked('judging');
  expect((await fleet.unit('a')).flags.FOLLOWED_UP).toBe(false);
  expect(fleet.staged('a.builder.2.prompt')).not.toContain('Settled elsewhere');

  fleet.open('go');
  await logs(/posted a reply on acme\/widgets#1.*\n.*FOLLOWED_UP=t/);
  expect(ourPulls()[0].reviewComments.slice(2)).toMatchObject([
    {
      thread: id,
      body: expect.stringMatching(/^No, it is checked above.\n\nJudged against \w+, with no change/),
    },
  ]);
});

test("a stranger's thread holds the merge, and reaches a builder only by a person's word", async () => {
  const { fleet, hub, upstream } = await greenPull({ github: { pollSeconds: 3600 } });
  upstream.reviewComment(1, 'stranger', 'A typo here');
  expect((await fleet.run('run')).status).toBe(3);
  expect((await fleet.status()).attention).toMatchObject([{ kind: 'thread', unit: 'a' }]);
  expect((await fleet.run('merge', 'a')).status).toBe(3);
  expect([fleet.staged('a.builder.2.prompt'), hub.seen(/^PUT/)]).toEqual(['', []]);

  await fleet.ok('follow-up', 'a');
  await expect.poll(() => fleet.staged('a.builder.2.prompt')).toContain('stranger: A typo here');
});

test('a branch of that name which is on the remote already is left alone', async () => {
  const { fleet, upstream, ourPulls } = await githubFleet('pr');
  const theirs = upstream.push(BRANCH, { 'theirs.txt': 'theirs\n' });
  await fleet.add('a');
  await fleet.run('run');
  expect((await fleet.unit('a')).park.why).toContain(`origin already has a branch ${BRANCH}`);
  expect([upstream.tip(BRANCH), ourPulls()]).toEqual([theirs, []]);
});

test('a rival that comes between two loops still freezes the pull request', async () => {
  const { fleet, hub, upstream, issues, importIssues, ourPulls } = await githubFleet('pr');
  issues(1);
  await importIssues();
  await fleet.ok('freeze');
  await fleet.run('run');
  // No loop gets past this one, so only the count before the push can see the rival.
  hub.fault(/^GET \/repos\/acme\/widgets$/, { hang: true, before: () => upstream.rival('Fixes #1') });
  await expect.poll(upstream.pulls).toHaveLength(1);
  await fleet.ok('unfreeze');
  await expect.poll(async () => (await fleet.status()).run.github.frozen).toContain('#2 by rival');
  expect([upstream.tip('panefleet/test/gh-1'), ourPulls()]).toEqual([null, []]);
});

test('a commit pushed by someone else is an incident, and is reviewed before it is merged', async () => {
  const { fleet, hub, upstream, logs } = await greenPull();
  const theirs = upstream.push(BRANCH, { 'theirs.txt': 'theirs\n' });
  await logs(`INCIDENT: its branch moved on the remote`);
  await logs(`REVIEWED=t at ${theirs.slice(0, 7)}`);
  expect((await fleet.unit('a')).verdicts.map((verdict) => verdict.void)).toEqual([true, false]);
  await fleet.run('merge', 'a');
  await fleet.reaches('a', 'merged');
  expect(hub.seen(/^PUT/).map(({ body }) => body.sha)).toEqual([theirs]);
});

test('a push in the instant before the merge is not merged', async () => {
  const { fleet, hub, upstream, logs } = await greenPull();
  const base = upstream.tip('main');
  hub.fault(/^PUT/, { before: () => upstream.push(BRANCH, { 'late.txt': 'late\n' }) });
  expect((await fleet.run('merge', 'a')).status).toBe(3);
  await logs('INCIDENT: its branch moved on the remote');
  expect([hub.seen(/^PUT/)[0].status, upstream.tip('main')]).toEqual([409, base]);
});

test('a rewritten remote branch and a conflict with BASE are merged by a builder, never forced', async () => {
  const { fleet, upstream, logs } = await greenPull();
  const merge = `git merge --no-edit -X ours $(sed -n 's/.*Run "git merge \\([0-9a-f]*\\)".*/\\1/p' "$PANEFLEET_PROMPT_FILE")`;
  fleet.script({ builder: `${merge} && "$PANEFLEET" done` });
  const rewritten = upstream.push('other', { 'theirs.txt': 'theirs\n' });
  upstream.git('update-ref', `refs/heads/${BRANCH}`, rewritten);
  await logs(/rejected: merge failed · The branch on the remote has commits[\s\S]*CI passed/);
  upstream.push('main', { 'a.txt': 'in the way\n' });
  await logs(/rejected: merge failed · The pull request conflicts with main[\s\S]*REVIEWED=t/);
  await fleet.run('merge', 'a');
  await fleet.reaches('a', 'merged');
  upstream.git('merge-base', '--is-ancestor', rewritten, 'main');
});

test('of two units that pass alone and fail together, only one is merged', async () => {
  const checks = ['! { test -e a.txt && test -e b.txt; }'];
  const { fleet, hub, logs } = await githubFleet('pr', { config: { checks } });
  for (const id of ['a', 'b']) await fleet.add(id);
  await fleet.run('run');
  await fleet.ok('pause');
  const states = async () => (await fleet.status()).units.map(({ state }) => state).sort();
  expect(await states()).toEqual(['reviewed', 'reviewed']);

  await Promise.all(['a', 'b'].map((id) => fleet.run('merge', id)));
  await expect.poll(states).toEqual(['merged', 'rejected']);
  await logs('rejected: merge failed · merged with main, ');
  expect(hub.seen(/^PUT/)).toHaveLength(1);
});

test('a merge waits for required approvals', async () => {
  const { fleet, hub, upstream } = await githubFleet('pr', { approvals: 1, ...AUTO });
  await fleet.add('a');
  await fleet.ok('run', '--detach');
  await expect.poll(async () => (await fleet.unit('a')).note).toContain('required approvals');
  expect(hub.seen(/^PUT/)).toEqual([]);
  upstream.review(1, 'acme', 'APPROVED');
  await fleet.reaches('a', 'merged');
});

test('a merge queue is joined and listened to until it drops or merges the pull request', async () => {
  const { fleet, hub, upstream, ourPulls } = await githubFleet('pr', { queue: true, ...AUTO });
  const queued = () => expect.poll(() => ourPulls()[0]?.queued);
  await fleet.add('a');
  await fleet.ok('run', '--detach');
  await queued().toBe(true);
  upstream.dequeue(1, 'failed_checks');
  await expect
    .poll(() => fleet.staged('a.builder.2.prompt'))
    .toContain('queue dropped the pull request: failed_checks');
  await queued().toBe(true);

  await fleet.ok('park', 'a', '--class', 'needs-human', '--why', 'Not today');
  await queued().toBe(false);
  await fleet.ok('unpark', 'a');
  await queued().toBe(true);
  expect((await fleet.unit('a')).flags.MERGED).toBe(false);
  const commit = upstream.merge(1, 'squash');
  expect((await fleet.reaches('a', 'merged')).mergeCommit).toBe(commit);
  expect(hub.seen(/^PUT/)).toEqual([]);
});

test('a freeze holds new pull requests while reviews go on, and the dashboard shows both', async () => {
  const { fleet, ourPulls } = await githubFleet('pr');
  await fleet.ok('freeze');
  await fleet.add('a');
  expect((await fleet.run('run')).status).toBe(3);
  expect(await fleet.unit('a')).toMatchObject({ state: 'reviewed', flags: { PR_OPEN: false } });
  expect(ourPulls()).toEqual([]);
  const screen = await fleet.openDashboard();
  await screen.shows(/frozen/i);
  await fleet.ok('unfreeze');
  await screen.shows('#1');
  expect(ourPulls()).toHaveLength(1);
});

test('a pull request that is closed, or merged unreviewed, by someone else is never called merged', async () => {
  const { fleet, upstream, ourPulls } = await githubFleet('pr', { config: { reviewers: [] } });
  for (const id of ['a', 'b']) await fleet.add(id);
  await fleet.ok('run', '--detach');
  await expect.poll(ourPulls).toHaveLength(2);
  const numberOf = (id) => ourPulls().find(({ head }) => head.branch.endsWith(id)).number;
  upstream.close(numberOf('/a'));
  upstream.merge(numberOf('/b'));
  expect((await fleet.reaches('a', 'parked')).park.why).toContain('closed on GitHub unmerged');
  expect(await fleet.reaches('b', 'parked')).toMatchObject({
    park: { class: 'externally-resolved' },
    flags: { MERGED: false },
  });
});

test('a reviewed head that a person merges on GitHub is merged, whatever the unit was waiting for', async () => {
  const { fleet, upstream } = await greenPull();
  await fleet.ok('pause');
  upstream.reviewComment(1, 'acme', 'A nit');
  await fleet.reaches('a', 'rejected');
  const commit = upstream.merge(1, 'rebase');
  expect(await fleet.reaches('a', 'merged')).toMatchObject({
    mergeCommit: commit,
    flags: { FOLLOWED_UP: false },
  });
});

test('a push or a merge that is refused parks the unit with the reason', async () => {
  const { fleet, hub, upstream } = await githubFleet('pr', {
    methods: ['squash'],
    github: { mergeMethod: 'merge' },
    ...AUTO,
  });
  const hook = join(upstream.dir, 'hooks/pre-receive');
  writeFileSync(hook, '#!/bin/sh\necho "Commits must be signed" >&2; exit 1\n', { mode: 0o755 });
  await fleet.add('a');
  await fleet.run('run');
  expect((await fleet.unit('a')).park.why).toMatch(/origin refused the push .*Commits must be signed/s);

  rmSync(hook);
  await fleet.ok('unpark', 'a');
  await fleet.run('run');
  expect((await fleet.unit('a')).park.why).toContain('allows squash, and github.mergeMethod is merge');
  expect(hub.seen(/^PUT/)).toEqual([]);
});

test.each(['before', 'after'])(
  'a supervisor killed %s GitHub opens and merges the pull request does each once',
  async (when) => {
    const { fleet, hub, upstream, ourPulls } = await githubFleet('pr', { methods: ['squash'], ...AUTO });
    const crashes = [];
    const crash = () => crashes[crashes.push(fleet.crash()) - 1];
    for (const write of [/^POST .*\/pulls$/, /^PUT/])
      hub.fault(write, { hang: true, done: when === 'after', after: crash });
    await fleet.add('a');
    await fleet.ok('run', '--detach');
    const { mergeCommit } = await fleet.reaches('a', 'merged');

    expect(await Promise.all(crashes)).toHaveLength(2);
    expect([ourPulls().length, mergeCommit]).toEqual([1, upstream.tip('main')]);
    expect(upstream.git('rev-list', '--count', 'main')).toBe('2');
    expect(hub.seen(/^POST .*\/pulls$|^PUT/)).toHaveLength(when === 'after' ? 2 : 4);
    expect(fleet.ledger().match(/PR_OPEN=t|MERGED=t/g)).toEqual(['PR_OPEN=t', 'MERGED=t']);
  },
);

test('an outage, a rate limit and lost replies are each named and outlasted', async () => {
  const { fleet, hub, ourPulls, logs } = await githubFleet('pr', AUTO);
  const recover = hub.fault(/./, { status: 503, times: Infinity });
  await fleet.add('a');
  await fleet.ok('run', '--detach');
  await logs(/GitHub did not answer .*503/);
  await logs('REVIEWED=t');
  hub.fault(/^POST .*\/pulls$|^PUT/, { status: 502, done: true, times: 2 });
  hub.fault(/check-runs/, { status: 429, headers: { 'retry-after': 2 } });
  recover();
  await logs('GitHub answers again');
  await fleet.reaches('a', 'merged');
  expect(fleet.ledger()).toContain('rate limit is used up');
  expect([ourPulls().length, hub.seen(/^POST .*\/pulls$|^PUT/).length]).toEqual([1, 2]);
});
