import { expect, test } from 'vitest';
import { judgeCi } from '../../src/core/github/ci.ts';
import { failureOf, readCi } from '../../src/github/checks.ts';
import { postOnce } from '../../src/github/comments.ts';
import { joinQueue, leaveQueue, mergePull, readQueue } from '../../src/github/merge.ts';
import { allowedMethods } from '../../src/github/methods.ts';
import { openPullOnce, readPull } from '../../src/github/pulls.ts';
import { canWrite } from '../../src/github/repository.ts';
import { listThreads, resolvedThreads } from '../../src/github/threads.ts';
import { connected, NAME } from '../support/github/connected.ts';

const NEW = { from: NAME, branch: 'panefleet/run/a', base: 'main', title: 'A', body: 'B' };

test('a pull request whose reply was lost is found, even once it is merged', async () => {
  const { hub, repo, github } = await connected();
  const sha = repo.push(NEW.branch, { a: 'a' });
  hub.fault(/POST/, { status: 502, done: true });
  await expect(openPullOnce(github, NAME, sha, NEW)).rejects.toMatchObject({ kind: 'unavailable' });
  expect((await openPullOnce(github, NAME, sha, NEW)).number).toBe(1);
  repo.merge(1);
  expect((await openPullOnce(github, NAME, sha, NEW)).number).toBe(1);
  expect(hub.seen(/POST/)).toHaveLength(1);
});

test.each(['comment', 'reply'])('a %s whose reply was lost is not posted again', async (kind) => {
  const { hub, repo, github } = await connected();
  const { number } = repo.rival('');
  const thread = kind === 'reply' ? repo.reviewComment(number, 'acme', 'Why?').id : null;
  const post = () => postOnce(github, { repository: NAME, number, thread }, 'k1', 'Because.');
  hub.fault(/POST/, { status: 502, done: true });
  await expect(post()).rejects.toMatchObject({ kind: 'unavailable' });
  expect(await post()).toMatchObject({ key: 'k1', author: { login: 'me' } });
  expect(hub.seen(/POST/)).toHaveLength(1);
});

test('a merge names the expected head, and has a merge commit only once it is done', async () => {
  const { repo, github } = await connected();
  const { number, head } = repo.rival('');
  const reviewed = head.sha;
  const moved = repo.push(head.branch, { late: 'late' });
  await expect(mergePull(github, NAME, number, reviewed, 'squash')).rejects.toThrow(
    'Head branch was modified',
  );
  expect(await readPull(github, NAME, number)).toMatchObject({ state: 'open', mergeCommit: null });
  await mergePull(github, NAME, number, moved, 'squash');
  expect(await readPull(github, NAME, number)).toMatchObject({
    state: 'merged',
    mergeCommit: repo.tip('main'),
  });
});

const only = (...allowed_merge_methods) => ({
  type: 'pull_request',
  parameters: {
    allowed_merge_methods,
    dismiss_stale_reviews_on_push: false,
    require_code_owner_review: false,
    require_last_push_approval: false,
    required_approving_review_count: 0,
    required_review_thread_resolution: false,
  },
});

test.each([
  [{ rules: [{ type: 'required_linear_history' }] }, ['squash', 'rebase']],
  [{ rules: [only('merge', 'rebase'), only('squash', 'rebase')] }, ['rebase']],
  [{ rules: [{ type: 'required_signatures' }], methods: ['merge', 'rebase'] }, ['merge']],
  [{ protection: { requiresLinearHistory: true, requiresSignatures: true } }, ['squash']],
])('the rules of a branch narrow its merge methods: %#', async (settings, methods) => {
  const { repo, github } = await connected(settings);
  expect(await allowedMethods(github, NAME, 'main')).toEqual(methods);
  expect(await allowedMethods(github, NAME, 'release/1')).toEqual(repo.settings.methods);
});

test('a token that cannot call the Checks API reads the jobs of Actions, and misses no failure', async () => {
  const { repo, github } = await connected({ fineGrained: true });
  const { number, head } = repo.rival('');
  const judge = async (...checks) => {
    repo.checks.set(head.sha, checks);
    const { unstable } = await readPull(github, NAME, number);
    return judgeCi({ ...(await readCi(github, NAME, head.sha)), unstable }, false);
  };
  const passed = { name: 'test', conclusion: 'success', log: '' };
  expect((await judge(passed)).checks).toBe('passed');
  const { failures } = await judge({ ...passed, conclusion: 'failure', log: 'expected 2' });
  expect(await failureOf(github, NAME, failures[0])).toBe('expected 2');
  expect(await judge(passed, { name: 'of another app', conclusion: 'failure' })).toMatchObject({
    checks: 'pending',
    pending: [expect.stringContaining('the token may not read')],
  });
});

test('a merge queue is joined with the expected head, and left', async () => {
  const { repo, github } = await connected({ queue: true });
  const pull = repo.rival('');
  const queue = await readQueue(github, NAME, pull.number);
  await expect(joinQueue(github, queue, repo.tip('main'))).rejects.toMatchObject({ kind: 'refused' });
  await joinQueue(github, queue, pull.head.sha);
  expect(pull.queued).toBe(true);
  await leaveQueue(github, queue);
  expect(await readQueue(github, NAME, pull.number)).toMatchObject({ queued: false, removals: 1 });
});

test('check runs and the latest commit statuses are read together, with the log of a failure', async () => {
  const { hub, repo, github } = await connected();
  const sha = repo.tip('main');
  const log = `2027-01-01T00:00:00.1Z \x1b[31mexpected 2\x1b[0m ${hub.token}\n##[error]exit 1\ncleaning up`;
  repo.checks.set(sha, [
    { name: 'test', conclusion: 'cancelled', run: 0 },
    { name: 'test', conclusion: 'failure', log },
    { name: 'lint' },
    { name: 'deploy', conclusion: 'action_required' },
    { name: 'docs', conclusion: 'skipped' },
  ]);
  repo.statuses.set(sha, [
    { context: 'legacy', state: 'failure' },
    { context: 'legacy', state: 'success' },
  ]);
  const { checks, pending, failures } = judgeCi(await readCi(github, NAME, sha), false);
  expect([checks, pending, failures]).toMatchObject([
    'failed',
    ['deploy (action_required)', 'lint'],
    [{ name: 'test' }],
  ]);
  expect(await failureOf(github, NAME, failures[0])).toBe('expected 2 [token]\n##[error]exit 1');
});

test('threads gather their replies, and a standing request for changes is one of them', async () => {
  const { repo, github } = await connected();
  const { number } = repo.rival('');
  repo.review(number, 'content', 'CHANGES_REQUESTED', 'Old');
  repo.review(number, 'content', 'APPROVED');
  repo.review(number, 'acme', 'CHANGES_REQUESTED', 'Add a test');
  const first = repo.reviewComment(number, 'lint[bot]', 'Unused');
  repo.reviewComment(number, 'acme', 'Agreed', { thread: first.id });
  const threads = await listThreads(github, NAME, number);
  expect(threads.map(({ comments }) => comments.map(({ body }) => body))).toEqual([
    ['Add a test'],
    ['Unused', 'Agreed'],
  ]);
  const last = Array.from({ length: 100 }, () => repo.reviewComment(number, 'acme', 'More')).at(-1);
  last.resolved = true;
  expect(await resolvedThreads(github, NAME, number)).toEqual([last.id]);
});

test('write access is asked for, never guessed from being a collaborator', async () => {
  const { repo, github } = await connected({ access: { me: 'write', reader: 'read', writer: 'write' } });
  const ask = (login, association = 'COLLABORATOR') => canWrite(github, NAME, { login, association });
  expect([await ask('writer'), await ask('reader')]).toEqual([true, false]);
  repo.access.me = 'read';
  expect([await ask('writer'), await ask('acme', 'OWNER')]).toEqual([false, true]);
});

test("our mark on someone else's comment does not make it ours", async () => {
  const { repo, github } = await connected();
  const { number } = repo.rival('');
  const thread = repo.reviewComment(number, 'acme', 'Why?').id;
  repo.reviewComment(number, 'stranger', 'Copied\n\n<!-- panefleet:k1 -->', { thread });
  await postOnce(github, { repository: NAME, number, thread }, 'k1', 'Because.');
  const [{ comments }] = await listThreads(github, NAME, number);
  expect(comments.map(({ author, key }) => [author.login, key])).toEqual([
    ['acme', null],
    ['stranger', null],
    ['me', 'k1'],
  ]);
});
