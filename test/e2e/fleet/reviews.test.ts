import { expect, test } from 'vitest';
import { makeFleet, scripted } from '../../support/fleet.ts';
import { checkoutAt } from '../../support/repo.ts';

const PASS = '"$PANEFLEET" verdict pass';
const FAIL = '"$PANEFLEET" verdict fail --finding "flaw $PANEFLEET_ATTEMPT"';
const pair = { agents: { one: scripted('one'), two: scripted('two') }, reviewers: ['one', 'two'] };

async function built(config = {}, script = 'build') {
  const fleet = makeFleet({ config });
  await fleet.init();
  await fleet.add('a', script);
  await fleet.ok('dispatch', 'a');
  return { fleet, unit: await fleet.reaches('a', 'built') };
}

test("each reviewer gets a pane under the cap, the SHA, the task and the diff, and not the builder's account", async () => {
  const { fleet, unit } = await built(
    { ...pair, checks: ['true ./check.sh'] },
    'commit check.sh; build --summary "trust me"',
  );
  fleet.script({ reviewer: `git rev-parse HEAD --abbrev-ref HEAD >>"$STAGE/heads"; ${PASS}` });
  await fleet.ok('review', 'a');

  expect(await fleet.reaches('a', 'reviewed')).toMatchObject({
    round: 1,
    flags: { REVIEWED: true, MERGED: false },
  });
  expect(fleet.staged('heads')).toBe(`${unit.headSha}\nHEAD\n`.repeat(2));
  expect(fleet.peakLivePanes('reviewer')).toBe(1);
  const prompt = fleet.staged('a.reviewer.2.prompt');
  expect(prompt).toMatch(/Do a[\s\S]*check scripts or CI files[\s\S]*- check\.sh[\s\S]*\+a 1/);
  expect(prompt).not.toContain('trust me');
});

test('a failed review goes to a fresh builder, and its verdict stays with the old SHA', async () => {
  const { fleet, unit } = await built(pair);
  fleet.script({ 'a.one': PASS, 'a.two': FAIL });
  await fleet.ok('review', 'a');
  await fleet.reaches('a', 'rejected');
  expect((await fleet.run('merge', 'a')).status).toBe(3);

  await fleet.ok('respawn', 'a');
  const repaired = await fleet.reaches('a', 'built');
  expect(fleet.staged('a.builder.2.prompt')).toContain('two: flaw 2');
  expect(repaired.headSha).not.toBe(unit.headSha);
  expect(repaired).toMatchObject({
    worktree: unit.worktree,
    flags: { REVIEWED: false },
    lastReviewedSha: unit.headSha,
  });
  expect((await fleet.run('merge', 'a')).status).toBe(3);
});

test('the round budget bends only by a grant, which buys exactly one round', async () => {
  const { fleet } = await built({ reviewers: ['scripted'], limits: { rounds: 2 } });
  fleet.script({ reviewer: FAIL });
  await fleet.run('run');
  const spent = await fleet.unit('a');
  expect(spent).toMatchObject({ round: 2, park: { class: 'needs-human' } });
  for (const args of [
    ['unpark'],
    ['respawn'],
    ['dispatch'],
    ['answer', 'go on'],
    ['approve', '--sha', spent.headSha],
  ]) {
    expect((await fleet.run(args[0], 'a', ...args.slice(1))).status, args[0]).toBe(3);
  }

  await fleet.ok('grant', 'a', '--why', 'nearly there');
  await fleet.run('run');
  expect(await fleet.unit('a')).toMatchObject({ round: 3, state: 'parked' });
  expect(fleet.ledger()).toContain('grant of one more round by tester: nearly there');
});

test('a branch that moves during review voids it and spends no round; three moves park the unit', async () => {
  const { fleet, unit } = await built({ reviewers: ['scripted'] });
  fleet.script({ reviewer: 'mark "reviewing$PANEFLEET_ATTEMPT"; stay' });
  await fleet.ok('run', '--detach');
  for (const move of [1, 2, 3]) {
    await fleet.marked(`reviewing${move}`);
    expect((await fleet.unit('a')).round).toBe(1);
    const sha = fleet.repo.git(
      'commit-tree',
      '-p',
      unit.branch,
      '-m',
      `Move ${move}`,
      `${unit.branch}^{tree}`,
    );
    fleet.repo.git('update-ref', `refs/heads/${unit.branch}`, sha);
    await expect.poll(async () => (await fleet.unit('a')).headSha).toBe(sha);
  }
  expect(await fleet.reaches('a', 'parked')).toMatchObject({
    round: 0,
    park: { why: expect.stringContaining('moved 3 times') },
  });
  expect((await fleet.status()).attention.filter(({ kind }) => kind === 'incident')).toHaveLength(3);
  await fleet.ok('ack');
  expect((await fleet.status()).attention).toMatchObject([{ kind: 'budget' }]);
});

test('an approval is for one SHA, and for the task as it stood', async () => {
  const { fleet, unit } = await built();
  expect((await fleet.run('approve', 'a', '--sha', 'abcdef0')).status).toBe(3);
  await fleet.ok('approve', 'a', '--sha', unit.headSha.slice(0, 8));
  const later = checkoutAt(unit.worktree).commit({ 'late.txt': 'late' });
  expect((await fleet.run('merge', 'a')).status).toBe(3);
  await fleet.reaches('a', 'built');
  expect((await fleet.run('approve', 'a', '--sha', unit.headSha)).status).toBe(3);

  await fleet.ok('approve', 'a', '--sha', later);
  await fleet.ok('edit', 'a', '--prompt', 'Do more');
  expect((await fleet.run('merge', 'a')).status).toBe(3);
  expect((await fleet.unit('a')).verdicts).toMatchObject([{ void: true }, { void: true }]);
  expect(fleet.repo.git('rev-parse', 'test/integration')).toBe(fleet.repo.git('rev-parse', 'main'));
});

test('a reviewer that dies is started again, within attempts', async () => {
  const { fleet } = await built({ reviewers: ['scripted'] });
  fleet.script({ 'a.reviewer.1': 'exit 1', reviewer: PASS });
  await fleet.ok('review', 'a');
  expect((await fleet.reaches('a', 'reviewed')).round).toBe(1);

  await fleet.add('b', 'build');
  fleet.script({ 'b.reviewer': 'exit 1' });
  await fleet.run('run');
  expect(await fleet.unit('b')).toMatchObject({ state: 'parked', attempts: { length: 4 } });
});

test('triage pins criteria or parks, and freezes once before anything is built', async () => {
  const fleet = makeFleet({ config: { triage: true } });
  fleet.script({
    'real.triager':
      '"$PANEFLEET" verdict build --size S --criterion "no crash" --evidence "crashes on empty input"',
    'false.triager': '"$PANEFLEET" park --class refuted --why "cannot happen"',
    'later.triager': '"$PANEFLEET" verdict build --size L',
  });
  await fleet.add('real');
  await fleet.add('false');
  await fleet.ok('run', '--detach');
  await expect
    .poll(() => fleet.staged('real.builder.1.prompt'))
    .toMatch(/C1: no crash[\s\S]*crashes on empty input/);
  await expect
    .poll(fleet.ledger)
    .toMatch(/TRIAGE FREEZE: build real \(S\); parked false \(refuted\)\n.*real · dispatched/);

  await fleet.add('later');
  await fleet.reaches('later', 'building');
  expect(fleet.ledger().match(/TRIAGE FREEZE.*/g)).toEqual([
    expect.any(String),
    'TRIAGE FREEZE: build later (L); parked none',
  ]);
});

test('autopilot starts nothing new while twice the cap waits for reviewers', async () => {
  const fleet = makeFleet({ config: { reviewers: ['scripted'] } });
  await fleet.init({ builders: 1 });
  fleet.script({ builder: 'build', reviewer: `gate go; ${PASS}` });
  for (const id of ['a', 'b', 'c']) await fleet.add(id);
  await fleet.ok('run', '--detach');
  await fleet.reaches('b', 'reviewing');
  expect((await fleet.unit('c')).state).toBe('queued');
  fleet.open('go');
  await fleet.ok('run');
});
