import { expect, test } from 'vitest';
import { NAME } from '../support/github/connected.ts';
import { githubFleet } from '../support/github/fleet.ts';

test('issues are imported, and each pull request shows with its checks and the freeze', async () => {
  const { fleet, issues, ourPulls } = await githubFleet('pr');
  issues(1);
  const screen = fleet.openDashboard({ columns: 160 });
  await screen.shows('No units yet');

  await screen.press('I').type(`${NAME}\r`).shows('gh-1', '○ queued');
  await screen.shows('open: 1 issue, 0 PRs');
  await screen.press('F').shows('pull requests frozen');
  await screen.press('d').shows('gh-1', '◇ built');
  expect(ourPulls()).toEqual([]);

  await screen.press('F').shows('Let pull requests be opened again?');
  await screen.press('y').hides('pull requests frozen');
  await screen.press('P', 'y').shows('gh-1', '#2 …');
  await screen.shows('#2 checks pending');
  await screen.press('i').shows('Pull', `${NAME}/pull/2`);
});

test("a draft for someone else's repository is read in full, and posted only when that is picked", async () => {
  const { fleet, issues, importIssues, ourPulls } = await githubFleet('contribute');
  issues(1);
  await importIssues();
  const screen = fleet.openDashboard();
  await screen.press('P', 'y').shows('┄ post');

  await screen.press('Tab', 'a').shows('Post it on GitHub');
  await screen.press('Enter').hides('Post it on GitHub');
  expect(JSON.parse(await fleet.ok('drafts', '--json'))).toHaveLength(1);
  await screen.press('a', '2').shows('gh-1', '✓ delivered');
  expect(ourPulls()).toHaveLength(1);
});

test("a stranger's thread is followed up on a person's word", async () => {
  const { fleet, upstream } = await githubFleet('pr');
  await fleet.add('one');
  const screen = fleet.openDashboard({ columns: 160 });
  await screen.press('P', 'y').shows('one', '◆ reviewed', '#1 ✓');

  upstream.reviewComment(1, 'stranger', 'A typo here');
  await screen.shows('┄ thread');
  await screen.press('a').shows('follow up one?');
  screen.press('y');
  await expect.poll(() => fleet.staged('one.builder.2.prompt')).toContain('A typo here');
});
