import { expect, test } from 'vitest';
import { judgeCi } from '../../src/core/github/ci.ts';
import { readCi } from '../../src/github/checks.ts';
import { connected, NAME } from '../support/github/connected.ts';

const job = (name, conclusion, run = null) => ({ name, conclusion, run });
const flow = (name, conclusion, more = {}) => ({ name, conclusion, ...more });
const TRIAGE = flow('Triage', 'success', { event: 'pull_request_target' });
const status = (context) => ({ context, state: 'success' });

// biome-ignore format: a row for each case
test.for([
  ['a workflow passed, with a job skipped', 'passed', [job('test', 'success', 0), job('deploy', 'skipped', 0)], [flow('CI', 'success')]],
  ['every job was skipped', 'pending', [job('unit', 'skipped', 0)], [flow('Main', 'skipped')]],
  ['an outside check was neutral', 'pending', [job('test', 'neutral')], []],
  ['the tests were skipped, and a preview passed', 'pending', [job('unit', 'skipped', 0)], [flow('CI', 'skipped')], [status('Preview')]],
  ['the tests were skipped, and another workflow passed', 'pending', [job('unit', 'skipped', 0), job('title', 'success', 1)], [flow('CI', 'skipped'), flow('Title', 'success')]],
  ['a workflow ran, and chose to skip its tests', 'passed', [job('changes', 'success', 0), job('test', 'skipped', 0)], [flow('CI', 'success')]],
  ['a workflow failed at start-up', 'pending', [job('lint', 'success', 0)], [flow('Lint', 'success'), flow('Main', 'startup_failure')]],
  ['a workflow has no job yet', 'pending', [job('lint', 'success', 0)], [flow('Lint', 'success'), flow('Main', null)]],
  ['a workflow has more jobs to come', 'pending', [job('build', 'success', 0)], [flow('CI', null)]],
  ['a workflow awaits approval', 'pending', [job('lint', 'success')], [flow('Main', 'action_required')]],
  ['only a workflow ran that is not given the commit', 'pending', [job('sort', 'success', 0)], [TRIAGE]],
  ['only a labeler ran', 'pending', [job('sort', 'success', 0)], [flow('Pull Request Labeler', 'success')]],
  ['only a licence bot answered', 'pending', [], [], [status('license/cla')]],
  ['a status passed, beside a labeler', 'passed', [job('sort', 'success', 0)], [TRIAGE], [status('buildkite/app')]],
  ['an outside check passed, beside a skipped chore', 'passed', [job('Jenkins', 'success'), job('merge', 'skipped', 0)], [flow('Dependabot', 'skipped')]],
  ['an outside check failed, then passed', 'passed', [job('test', 'failure'), job('test', 'success')], []],
  ['an outside check passed, then failed', 'failed', [job('test', 'success'), job('test', 'failure')], []],
  ['a workflow failed, then passed', 'passed', [job('test (1)', 'failure', 0), job('test', 'success', 1)], [flow('CI', 'failure'), flow('CI', 'success')]],
  ['a workflow failed, and is queued again', 'pending', [job('test', 'failure', 0)], [flow('CI', null, { attempt: 2 })]],
  ['a workflow failed, then was skipped', 'failed', [job('test', 'failure', 0), job('test', 'skipped', 1)], [flow('CI', 'failure'), flow('CI', 'skipped')]],
  ['a job failed, and one of its name in another workflow passed', 'failed', [job('test', 'failure', 0), job('test', 'success', 1)], [flow('API', 'failure'), flow('Web', 'success')]],
])('where %s, CI is %s', async ([, expected, checks, workflows, statuses = []]) => {
  const { repo, github } = await connected();
  const sha = repo.tip('main');
  repo.checks.set(sha, checks);
  repo.workflows.set(sha, workflows);
  repo.statuses.set(sha, statuses);
  expect(judgeCi(await readCi(github, NAME, sha), false).checks).toBe(expected);
});

test("a workflow that cannot start is a builder's failure only if the work changes workflows", async () => {
  const { repo, github } = await connected();
  repo.workflows.set(repo.tip('main'), [flow('CI', 'startup_failure')]);
  const reported = await readCi(github, NAME, repo.tip('main'));
  expect(judgeCi(reported, false)).toMatchObject({
    failures: [],
    pending: ['the workflow CI (startup_failure)'],
  });
  expect(judgeCi(reported, true)).toMatchObject({ checks: 'failed', failures: [{ name: 'CI' }] });
});

test('where workflow runs may not be read, outside CI counts and the jobs of Actions do not', async () => {
  const { hub, repo, github } = await connected();
  const sha = repo.tip('main');
  hub.fault(/actions\/runs/, { status: 403, times: 2 });
  expect(judgeCi(await readCi(github, NAME, sha), false).checks).toBe('passed');
  repo.checks.set(sha, [job('test', 'success', 0)]);
  expect(judgeCi(await readCi(github, NAME, sha), false).pending).toEqual([
    expect.stringContaining('read access to Actions'),
  ]);
});
