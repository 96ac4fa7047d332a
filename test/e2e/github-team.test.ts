import { expect, test } from 'vitest';
import { githubFleet, PASS } from '../support/github/fleet.ts';
import { checkoutAt } from '../support/repo.ts';

const TEMPLATE = '## Summary\n<!-- What and why -->\n\n## Testing\n\n## Checklist\n- [ ] Docs\n';

const approve = async (fleet) => fleet.ok('approve', 'a', '--sha', (await fleet.unit('a')).headSha);

test("a team's pull request has its template and the evidence, and is merged as its rules allow", async () => {
  const { fleet, hub, upstream, issues, importIssues, ourPulls } = await githubFleet('pr', {
    files: { '.github/pull_request_template.md': TEMPLATE },
    config: { checks: ['true'], autoMerge: true },
    rules: [{ type: 'required_linear_history' }],
    fineGrained: true,
    ci: () => [{ name: 'test', conclusion: 'success', log: '' }],
  });
  issues(1, { title: 'Hey, the login form is broken when' });
  fleet.script({
    builder: 'build --title "fix: trim the name" --description "Trims the name. It also fixes #7"',
    reviewer: `gate go; ${PASS}`,
  });
  await importIssues();
  await fleet.ok('run', '--detach');
  await expect.poll(async () => (await fleet.unit('gh-1')).github.pull?.checks).toBe('passed');
  const [pull] = ourPulls();
  expect(pull).toMatchObject({ draft: true, body: expect.stringContaining('not passed our own review') });

  expect(fleet.staged('gh-1.builder.1.prompt')).toContain(TEMPLATE);

  fleet.open('go');
  const { headSha } = await fleet.reaches('gh-1', 'merged');
  expect(pull.body.split('\n\n')).toEqual([
    ...['## Summary', 'Trims the name. It also fixes `#7`', '## Testing'],
    `[Evidence] At ${headSha}:\n- 1 local check passed.\n- It passed review by the agent scripted.`,
    ...['## Checklist', '- [ ] Docs', 'Closes #1', 'Written by a coding agent, and opened by panefleet.'],
  ]);
  expect(hub.seen(/^PUT/)).toMatchObject([{ status: 200, body: { merge_method: 'squash' } }]);
  expect(upstream.git('log', '-1', '--format=%B', 'main')).toBe(
    `fix: trim the name (#2)\n\nTrims the name. It also fixes # 7`,
  );
});

test('a pull request is a draft again after a reply or a commit by hand, and a person has the last word', async () => {
  const { fleet, hub, ourPulls } = await githubFleet('pr', { config: { reviewers: [] } });
  const draft = () => expect.poll(() => ourPulls()[0]?.draft);
  await fleet.add('a');
  await fleet.ok('run', '--detach');
  await draft().toBe(true);
  hub.fault(/graphql/, { status: 502, done: true });
  await approve(fleet);
  await fleet.reaches('a', 'reviewed');
  await draft().toBe(false);

  await fleet.ok('reply', 'a', 'Name it better');
  await draft().toBe(true);
  const { worktree } = await fleet.reaches('a', 'built');
  await approve(fleet);
  await draft().toBe(false);

  const byHand = checkoutAt(worktree);
  byHand.commit({ 'more.txt': 'more\n' }, 'Add more');
  await expect.poll(() => ourPulls()[0].head.sha).toBe(byHand.git('rev-parse', 'HEAD'));
  expect(ourPulls()[0].draft).toBe(true);
  await approve(fleet);
  await fleet.reaches('a', 'reviewed');

  ourPulls()[0].draft = true;
  await fleet.reaches('a', 'checking');
  expect([(await fleet.run('merge', 'a')).status, ourPulls()[0].draft]).toEqual([3, true]);
});

test('where there are no drafts, a pull request opens all the same and waits for our review', async () => {
  const { fleet, hub, ourPulls } = await githubFleet('pr', {
    drafts: false,
    config: { reviewers: [] },
  });
  await fleet.add('a');
  await fleet.ok('run', '--detach');
  await expect.poll(ourPulls).toMatchObject([{ draft: false }]);
  await approve(fleet);
  await fleet.reaches('a', 'reviewed');
  await fleet.ok('reply', 'a', 'Name it better');
  await expect.poll(() => hub.seen(/graphql/)).toHaveLength(1);
  await fleet.reaches('a', 'built');
  await approve(fleet);
  await fleet.run('merge', 'a');
  await fleet.reaches('a', 'merged');
});

test("a title is never the prompt's, outlasts a repair, and is reworded only while no person has", async () => {
  const { fleet, ourPulls } = await githubFleet('pr');
  fleet.script({
    'a.builder.1': 'git commit -q --allow-empty -m "test: show it"; build --summary "The whole"',
    'a.builder.2': 'commit b.txt; "$PANEFLEET" done --summary "A repair"',
    'a.builder.3': 'build --title "feat: better" --description "Anew"',
    'a.builder.4': 'build --title "feat: best" --description "Once more"',
  });
  const shows = async (title, opening) => {
    const { headSha } = await fleet.reaches('a', 'reviewed');
    expect(ourPulls()).toMatchObject([
      { title, body: expect.stringMatching(`^${opening}\\n[^]*${headSha}`) },
    ]);
  };
  await fleet.add('a');
  await fleet.ok('run', '--detach');
  await shows('Write a.txt', 'The whole');
  await fleet.ok('reply', 'a', 'More');
  await shows('Write a.txt', 'The whole');
  await fleet.ok('reply', 'a', 'More');
  await shows('feat: better', 'Anew');
  Object.assign(ourPulls()[0], { title: 'Mine', body: `Note\n\n${ourPulls()[0].body}` });
  await fleet.ok('reply', 'a', 'More');
  await shows('Mine', 'Note\\n\\nAnew');
});
