import { expect, test } from 'vitest';
import { makeFleetWithHosts, scripted } from './support/fleet.ts';

const land = async (fleet, unit) => fleet.run('land', unit, '--sha', (await fleet.unit(unit)).headSha);
const ONLY_THERE = { hosts: { local: { panes: 0 } } };

test('a unit is repaired on its host, with what it has to merge and what a person committed here', async () => {
  const checks = ['test ! -e broken || { echo "broken is there"; exit 1; }'];
  const fleet = await makeFleetWithHosts({ ssh: { box: { panes: 2 } }, config: { ...ONLY_THERE, checks } });
  const { git, commit } = fleet.repo;
  await fleet.init();
  fleet.script({
    'one.builder': 'commit shared.txt one && "$PANEFLEET" done',
    'two.builder.1': 'commit shared.txt two && commit broken && "$PANEFLEET" done',
    'two.builder.2':
      'cat "$(grep -o "All of it: [^ ]*log" "$PANEFLEET_PROMPT_FILE" | cut -c12-)" >"$STAGE/log"; git rm -q broken && git commit -qm Mend && "$PANEFLEET" done',
    'two.builder.3':
      'git merge $(grep -o "git merge [0-9a-f]*" "$PANEFLEET_PROMPT_FILE" | head -1 | cut -c11-); commit shared.txt both && "$PANEFLEET" done',
  });
  for (const unit of ['one', 'two']) await fleet.add(unit);
  expect(await fleet.ok('dispatch', 'one', 'two')).toContain('started on box');
  await fleet.reaches('two', 'rejected');
  await fleet.ok('dispatch', 'two');
  const { branch, worktree } = await fleet.reaches('two', 'built');
  expect(fleet.staged('log'), fleet.staged('two.builder.2.prompt')).toContain('broken is there');
  expect(await fleet.hosts.box.sh(`cat ${worktree}/shared.txt`)).toBe('two');

  git('switch', '-q', branch);
  const byHand = commit({ 'by-hand.txt': 'A person\n' });
  git('switch', '-q', 'main');
  await expect.poll(async () => (await fleet.unit('two')).headSha).toBe(byHand);
  for (const unit of ['one', 'two']) await fleet.reaches(unit, 'built');
  await land(fleet, 'one');
  await land(fleet, 'two');
  await fleet.reaches('two', 'rejected');
  await fleet.ok('dispatch', 'two');
  await fleet.reaches('two', 'built');
  await land(fleet, 'two');

  expect(git('show', 'test/integration:shared.txt')).toBe('both');
  expect(git('show', 'test/integration:by-hand.txt')).toBe('A person');
  expect(fleet.ledger()).not.toContain('INCIDENT');
  expect(git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(git('for-each-ref', 'refs/panefleet/seen', 'refs/panefleet/salvage')).toBe('');
});

test('no command waits for a host that is away, and a next run goes on there', async () => {
  const fleet = await makeFleetWithHosts({ ssh: { box: { panes: 2 } }, config: ONLY_THERE });
  const { box } = fleet.hosts;
  await fleet.init();
  fleet.script({
    'one.builder.1': 'commit first.txt; echo draft >one.txt; echo "at work"; mark one; stay',
  });
  await fleet.add('one');
  await fleet.ok('dispatch', 'one');
  await fleet.marked('one');
  await expect.poll(() => fleet.ok('peek', 'one')).toContain('at work');

  box.relay.cut();
  await expect.poll(async () => (await fleet.pane('one')).activity).toBe('unreachable');
  const said = async (...args) => {
    const { status, stdout, stderr } = await fleet.run(...args);
    return `${status} ${stdout}${stderr}`;
  };
  expect(await said('peek', 'one')).toMatch(/^1 .*box is unreachable/);
  expect(await said('clean')).toMatch(/^1 .*box is not cleaned/s);
  expect(await said('init', '--run', 'next')).toContain('give-up --host box');
  expect(await said('close', 'one')).toMatch(/^3 .*keeps its slot/);
  expect(await said('stop')).toMatch(/^1 .*box cannot be reached/);
  expect(box.processes().some(({ command }) => command.includes('sleep'))).toBe(true);

  box.relay.heal();
  await fleet.ok('stop');
  await expect.poll(box.processes).toEqual([]);
  expect(fleet.repo.git('ls-tree', '--name-only', (await fleet.unit('one')).branch)).toContain('first.txt');

  fleet.script({ 'one.builder.1': 'git add one.txt && git commit -qm Finish && "$PANEFLEET" done' });
  await fleet.init({ id: 'next' });
  await fleet.ok('dispatch', 'one');
  await fleet.reaches('one', 'built');
  await land(fleet, 'one');
  expect(fleet.repo.git('show', 'next/integration:one.txt')).toBe('draft');
});

test('a check that its link cuts off runs again, and a host that restarts spends no attempt', async () => {
  const checks = ['echo run >>"$STAGE/runs"; until [ -e "$STAGE/go" ]; do sleep 0.05; done'];
  const fleet = await makeFleetWithHosts({ ssh: { box: { panes: 2 } }, config: { ...ONLY_THERE, checks } });
  const { box } = fleet.hosts;
  await fleet.init();
  await fleet.add('checked', 'build');
  await fleet.add('working', 'mark working; stay');
  await fleet.ok('dispatch', 'checked', 'working');
  await fleet.marked('runs');
  await fleet.marked('working');

  await box.kill();
  await expect.poll(fleet.ledger).toContain('host box is unreachable');
  fleet.open('go');
  await box.start();
  await fleet.reaches('checked', 'built');
  await fleet.reaches('working', 'stopped');
  expect(fleet.staged('runs')).toBe('run\nrun\n');
  expect(fleet.ledger()).toContain('was lost with the tmux server');
  expect(fleet.ledger()).not.toContain('INCIDENT');
});

test('what a builder in a pool had not committed comes home, and its successor is given it', async () => {
  const fleet = await makeFleetWithHosts({ nomad: { pool: { panes: 1 } }, config: ONLY_THERE });
  await fleet.init();
  fleet.script({
    'one.builder.1': 'commit first.txt; echo draft >one.txt; mark one; stay',
    'one.builder.2': 'git add one.txt && git commit -qm Finish && "$PANEFLEET" done',
  });
  await fleet.add('one');
  await fleet.run('dispatch', 'one');
  await fleet.marked('one');
  await fleet.ok('close', 'one');
  expect(await fleet.cluster.jobs()).toEqual([]);
  await fleet.run('dispatch', 'one');
  await fleet.reaches('one', 'built');
  await land(fleet, 'one');
  expect(fleet.staged('one.builder.2.prompt')).not.toContain('git merge --squash');
  expect(fleet.repo.git('ls-tree', '--name-only', 'test/integration')).toContain('first.txt');
  expect(fleet.repo.git('show', 'test/integration:one.txt')).toBe('draft');
});

test('work follows the config: to a host that it gains, and off one that it loses', async () => {
  const fleet = await makeFleetWithHosts({ ssh: { box: { panes: 2 } } });
  const { box } = fleet.hosts;
  const trust = async (hosts) => {
    fleet.repo.write({
      'panefleet.json': JSON.stringify({ builder: 'scripted', agents: { scripted: scripted() }, hosts }),
    });
    await fleet.ok('trust');
  };
  fleet.configure({ hosts: { box: undefined } });
  await fleet.init();
  fleet.script({
    'one.builder.1': 'commit here.txt; mark here; stay',
    'one.builder.2': 'echo "at work there"; mark there; gate finish; build',
  });
  await fleet.add('one');
  await fleet.ok('dispatch', 'one');
  await fleet.marked('here');
  await fleet.ok('close', 'one');

  await trust({ box: { ssh: 'box', panes: 1 }, local: { panes: 0 } });
  await fleet.run('dispatch', 'one');
  await fleet.marked('there');
  expect(fleet.ranOn('one', 'builder', 2)).toBe('box');

  // Its pane is taken over by the new link.
  await trust({ box: { ssh: box.ssh, panes: 1 }, local: { panes: 0 } });
  await expect.poll(() => box.relay.accepted()).toBe(2);
  fleet.open('finish');
  await fleet.reaches('one', 'built');
  await land(fleet, 'one');
  expect(fleet.repo.git('ls-tree', '--name-only', 'test/integration')).toBe('README.md\nhere.txt\none.txt');

  await trust(undefined);
  await expect.poll(box.processes).toEqual([]);
  await fleet.add('two', 'build');
  await fleet.ok('dispatch', 'two');
  await fleet.reaches('two', 'built');
  expect(fleet.ranOn('two')).toBe('local');
  expect(fleet.ledger()).not.toContain('INCIDENT');
});
