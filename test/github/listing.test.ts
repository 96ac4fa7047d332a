import { expect, test } from 'vitest';
import { issueEnd, listOpenIssues } from '../../src/github/issues.ts';
import { listOpenPulls } from '../../src/github/pulls.ts';
import { connected, NAME } from '../support/github/connected.ts';

async function withIssues(count) {
  const world = await connected();
  for (let n = 0; n < count; n++) world.repo.openIssue({});
  const numbers = async () => (await listOpenIssues(world.github, NAME)).items.map(({ number }) => number);
  return { ...world, numbers };
}

test('every page is read, and pull requests are not issues', async () => {
  const { repo, github } = await withIssues(205);
  repo.rival('Fixes #3');
  const issues = await listOpenIssues(github, NAME);
  expect([issues.items.length, issues.pages]).toEqual([205, 3]);
  expect((await listOpenPulls(github, NAME)).items).toMatchObject([{ number: 206, body: 'Fixes #3' }]);
});

test('an empty list is a list', async () => {
  expect(await (await withIssues(0)).numbers()).toEqual([]);
});

test('asking again is conditional, and sees a change', async () => {
  const { hub, repo, numbers } = await withIssues(2);
  await numbers();
  expect(await numbers()).toEqual([1, 2]);
  repo.close(1);
  expect(await numbers()).toEqual([2]);
  expect(hub.requests.map(({ status }) => status)).toEqual([200, 304, 200]);
});

test('a page added after a full last page is seen', async () => {
  const { repo, numbers } = await withIssues(100);
  await numbers();
  repo.openIssue({});
  expect(await numbers()).toContain(101);
});

test('an issue that slips onto a page already read is not lost', async () => {
  const { hub, repo, numbers } = await withIssues(150);
  hub.fault(/&page=2/, { before: () => repo.close(1) });
  expect(await numbers()).toContain(101);
});

test.each([{ status: 502 }, { status: 409 }, { cut: true }, { empty: true }])(
  'a second page that gives %j is a fault, not the end of the list',
  async (fault) => {
    const { hub, numbers } = await withIssues(101);
    hub.fault(/&page=2/, { ...fault, times: Infinity });
    await expect(numbers()).rejects.toThrow(/^GitHub .* GET \/repos\/acme\/widgets\/issues/);
  },
);

test('an issue that left the list says how', async () => {
  const { repo, github } = await withIssues(3);
  repo.close(2, 'keeper');
  repo.items.get(3).movedTo = 'acme/gadgets';
  expect(await Promise.all([1, 2, 3, 4].map((number) => issueEnd(github, NAME, number)))).toEqual([
    null,
    'closed as completed by keeper',
    expect.stringMatching(/^moved to/),
    expect.stringMatching(/^deleted/),
  ]);
});
