import { expect, test } from 'vitest';
import { judgeCommand } from '../../../src/worker/guard/judge.ts';
import { makeFleet } from '../../support/fleet.ts';

import { checkoutAt } from '../../support/repo.ts';

const needs = async (fleet) => (await fleet.status()).attention;

test('one step starts a task, four replies spend nothing, and one step lands it', async () => {
  const fleet = makeFleet({ config: { limits: { rounds: 1, attempts: 1 } } });
  fleet.script({ builder: 'build --summary "Cut at 80"' });
  expect(await fleet.ok('do', 'Truncate the long titles')).toContain('truncate-long-titles: builder');
  const id = 'truncate-long-titles';
  const first = await fleet.reaches(id, 'built');
  await fleet.ok('approve', id, '--sha', first.headSha);

  for (const wish of ['Cut at words', '--keep the dots', 'Count graphemes', 'Say so in the README']) {
    await fleet.ok('reply', id, '--', wish);
    await fleet.reaches(id, 'built');
  }
  const unit = await fleet.unit(id);
  expect(unit.verdicts).toMatchObject([{ pass: true, void: true }]);
  expect(fleet.staged(`${id}.builder.5.prompt`)).toMatch(
    /- Cut at words\n- --keep the dots\n- Count graphemes\n- Say so/,
  );
  expect((await fleet.run('land', id, '--sha', first.headSha)).status).toBe(3);
  expect(await fleet.ok('land', id, '--sha', unit.headSha)).toContain('is merged into');

  const { units } = JSON.parse(await fleet.ok('reply', id, 'Use an ellipsis', '--json'));
  expect(units).toMatchObject([{ id: `${id}-2`, after: [id], title: 'Use an ellipsis' }]);
  await fleet.reaches(`${id}-2`, 'built');
  expect(fleet.staged(`${id}-2.builder.1.prompt`)).toMatch(
    /Truncate the long titles.*Count graphemes.*Cut at 80/s,
  );
  expect(fleet.ledger()).not.toMatch(/INCIDENT|parked/);
});

test('a reply is typed to a live builder, waits for a queued one, and reaches the reviewer', async () => {
  const fleet = makeFleet({ config: { reviewers: ['scripted'] } });
  await fleet.add(
    'a',
    'echo ready; read -r said; echo "got $said"; commit a.txt "$said"; gate go; "$PANEFLEET" done',
  );
  expect(await fleet.ok('reply', 'a', 'Use tabs')).toContain('a is queued');
  await fleet.ok('dispatch', 'a');
  await expect.poll(() => fleet.ok('peek', 'a')).toContain('ready');
  expect(await fleet.ok('reply', 'a', 'Be brief')).toContain('Delivered');
  fleet.open('go');
  const { headSha, attempts } = await fleet.reaches('a', 'built');
  expect(fleet.repo.git('show', `${headSha}:a.txt`)).toBe('Be brief');
  expect(attempts).toHaveLength(1);
  await fleet.ok('review', 'a');
  await expect.poll(() => fleet.staged('a.reviewer.1.prompt')).toContain('- Use tabs\n- Be brief');
  expect(fleet.staged('a.builder.1.prompt')).toContain('- Use tabs');
});

test('a plan is shown whole, and nothing is done before its yes', async () => {
  const fleet = makeFleet();
  const early = 'commit a.txt; "$PANEFLEET" done 2>"$STAGE/early"';
  await fleet.add(
    'a',
    `${early}; printf '1. Parse\\n2. Write\\n' | "$PANEFLEET" plan --file - >"$STAGE/heard"; "$PANEFLEET" done`,
    '--plan',
  );
  await fleet.ok('dispatch', 'a');
  await expect.poll(() => needs(fleet)).toMatchObject([{ kind: 'plan', whole: '1. Parse\n2. Write' }]);
  expect(fleet.staged('early')).toContain('No plan was agreed');
  expect(await fleet.ok('status')).toMatch(/a: 1\. Parse\n +│ 2\. Write\n +panefleet reply a yes/);

  await fleet.ok('reply', 'a', 'yes');
  await fleet.reaches('a', 'built');
  expect(fleet.staged('heard')).toContain('The answer to your plan: yes');
});

test('research ends in an answer with no commits, which a later unit is given', async () => {
  const fleet = makeFleet();
  const commits = 'commit x.txt; "$PANEFLEET" done --summary x 2>"$STAGE/refused"; git reset -q --hard HEAD^';
  await fleet.add(
    'why',
    `${commits}; printf 'DNS is slow.\\nCache it.' | "$PANEFLEET" done --answer -`,
    '--research',
  );
  await fleet.add('mend', 'build', '--after', 'why');
  await fleet.ok('dispatch', 'why');
  await fleet.run('dispatch', 'mend');
  await fleet.reaches('mend', 'built');

  expect(fleet.staged('refused')).toContain('research makes no commits');
  expect(judgeCommand(/git reset .*/.exec(fleet.staged('refused'))[0])).toEqual({ allowed: true });
  expect(await fleet.unit('why')).toMatchObject({
    state: 'answered',
    headSha: null,
    research: 'DNS is slow.\nCache it.',
  });
  expect(await fleet.ok('status', 'why')).toContain('│ Cache it.');
  expect(fleet.staged('mend.builder.1.prompt')).toContain('DNS is slow.');
  await fleet.ok('reply', 'why', 'How slow?');
  await expect.poll(async () => (await fleet.unit('why')).attempts[1]?.end?.kind).toBe('reported');
  await fleet.reaches('why', 'answered');
});

test("someone's branch or pull request is adopted with its authors, to merge or to build on", async () => {
  const fleet = makeFleet({ config: { checks: ['test -f theirs.txt || ! test -f a.txt'] } });
  const { git, write, dir } = fleet.repo;
  git('switch', '-qc', 'feature/x');
  write({ 'theirs.txt': 'x' });
  git('add', 'theirs.txt');
  git('commit', '-qm', 'Add their file', '--author', 'Teammate <teammate@example.com>');
  const theirs = git('rev-parse', 'HEAD');
  git('switch', '-q', '-');
  git('clone', '-q', '--bare', dir, `${fleet.stage}/origin.git`);
  git('remote', 'add', 'origin', `${fleet.stage}/origin.git`);
  git('push', '-q', 'origin', 'feature/x:refs/pull/7/head');

  await fleet.ok('add', 'whole', '--from', 'feature/x');
  expect(await fleet.reaches('whole', 'built')).toMatchObject({
    title: 'Add their file',
    headSha: theirs,
    attempts: [],
  });
  await fleet.add('a', 'build', '--from', '#7');
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'built');
  const mine = checkoutAt((await fleet.ok('path', 'whole')).trim());
  mine.write({ 'theirs.txt': 'mended' });
  expect((await fleet.run('land', 'whole', '--sha', theirs)).stderr).toContain('not committed: theirs.txt');
  const mended = mine.commit({ 'theirs.txt': 'mended' });
  await expect.poll(() => fleet.unit('whole')).toMatchObject({ state: 'built', headSha: mended });
  await fleet.ok('land', 'whole', '--sha', mended);

  expect(git('rev-parse', 'feature/x')).toBe(theirs);
  expect((await fleet.run('add', 'again', '--from', 'feature/x')).stderr).toContain('nothing to adopt');
  expect((await fleet.run('add', 'none', '--from', '8')).stderr).toContain('"8" is no branch');
  expect(fleet.ledger()).not.toContain('INCIDENT');
});

test('edit changes the agent and the order, and what cannot be is refused first', async () => {
  const fleet = makeFleet({ config: { agents: { other: { command: ['true'] } } } });
  await fleet.add('a');
  await fleet.add('b', undefined, '--after', 'a');

  expect((await fleet.run('edit', 'a', '--agent', 'other', '--after', 'b')).stderr).toContain('circular');
  expect((await fleet.unit('a')).agent).toBe('scripted');
  await fleet.ok('edit', 'b', '--no-after', '--agent', 'other');
  await fleet.ok('edit', 'a', '--after', 'b');
  expect((await fleet.status()).units).toMatchObject([
    { after: ['b'], title: 'Do a' },
    { after: [], agent: 'other' },
  ]);
  const twice = await fleet.run('add', 'c', '--prompt', 'x', '--agent', 'claude', '--agent', 'codex');
  expect(twice).toMatchObject({ status: 2, stderr: expect.stringContaining('given twice') });
});
