import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BINARY, isAlive, makeFleet } from '../../support/fleet.ts';

function withRemote(fleet) {
  const remote = join(fleet.stage, 'remote.git');
  fleet.repo.git('init', '--bare', remote);
  fleet.repo.git('remote', 'add', 'origin', remote);
  return () => fleet.repo.git('--git-dir', remote, 'for-each-ref', '--format=%(subject)');
}

/** Each way of pushing late leaves its pid, waits for the test, pushes, and leaves git's exit status. */
const LATE_PUSHES = `
cat >"$STAGE/late.sh" <<'END'
echo $$ >"$STAGE/pid.$1"
until [ -e "$STAGE/late" ]; do sleep 0.05; done
git commit -q --allow-empty --no-verify -m late
git push -q --no-verify origin HEAD
echo $? >"$STAGE/tried.$1"
END
commit a.txt
git push -q origin HEAD
nohup sh "$STAGE/late.sh" nohup >/dev/null 2>&1 &
node -e 'child_process.spawn("sh", process.argv.slice(1), { detached: true, stdio: "ignore" }).unref()' "$STAGE/late.sh" setsid
( (trap '' HUP TERM; sh "$STAGE/late.sh" double-fork) & )
for way in nohup setsid double-fork; do gate "pid.$way"; done
mark ready; gate report
"$PANEFLEET" done`;
const WAYS = ['nohup', 'setsid', 'double-fork'];

test('at done the pane closes, and every process of it is gone', async () => {
  const fleet = makeFleet();
  const pushed = withRemote(fleet);
  await fleet.add('a', LATE_PUSHES);
  await fleet.ok('dispatch', 'a');
  await fleet.marked('ready');
  const { pid } = await fleet.pane('a');
  fleet.open('report');

  const unit = await fleet.reaches('a', 'built');
  for (const each of [pid, ...WAYS.map((way) => fleet.staged(`pid.${way}`))])
    expect(await isAlive(each)).toBe(false);
  expect(pushed()).toBe('Write a.txt');
  expect(unit).toMatchObject({
    headSha: fleet.repo.git('rev-parse', unit.branch),
    flags: { BUILD_DONE: true },
  });
  expect((await fleet.status()).panes).toEqual([]);
  expect(fleet.ledger()).toMatch(/a · worker_done at \w{7} · pane %\d+ closed, verified · builders 0\/3/);
  expect(fleet.ledger()).toMatch(/BUILD_DONE=t .*no checks configured/);
});

test('no push lands after done, even with the supervisor frozen', async () => {
  const fleet = makeFleet();
  const pushed = withRemote(fleet);
  await fleet.add('a', `${LATE_PUSHES} | { read -r reported; mark reported; }`);
  await fleet.ok('dispatch', 'a');
  await fleet.marked('ready');
  const { supervisorPid } = (await fleet.status()).run;
  process.kill(supervisorPid, 'SIGSTOP');
  onTestFinished(() => void process.kill(supervisorPid, 'SIGCONT'));
  fleet.open('report');
  await fleet.marked('reported');

  fleet.open('late');
  for (const way of WAYS) await expect.poll(() => fleet.staged(`tried.${way}`)).toBe('128\n');
  expect(pushed()).toBe('Write a.txt');

  process.kill(supervisorPid, 'SIGCONT');
  const unit = await fleet.reaches('a', 'built');
  expect(fleet.repo.git('log', '-1', '--format=%s', unit.branch)).toBe('Write a.txt');
});

test('done refuses what the builder can still mend, and the pane stays', async () => {
  const fleet = makeFleet();
  const attempt = (name, options = '') =>
    `"$PANEFLEET" done ${options} 2>"$STAGE/${name}"; echo "status $?" >>"$STAGE/${name}"`;
  const script = [
    attempt('empty'),
    'commit a.txt; echo x >stray.txt',
    attempt('dirty'),
    'rm stray.txt; git checkout -q --detach',
    attempt('detached'),
    `git checkout -q -; echo '{"criteria":[{"id":"C1","status":"met","evidence":"seen"}]}' >manifest.json`,
    attempt('short', '--manifest manifest.json'),
    'echo "{" >manifest.json',
    attempt('broken', '--manifest manifest.json'),
    `echo '{"criteria":[{"id":"C1","status":"met","evidence":"seen"},{"id":"C2","status":"met","evidence":"seen"}]}' >manifest.json`,
    '"$PANEFLEET" done --manifest manifest.json --summary "- did it"',
  ];
  await fleet.add('a', script.join('\n'), '--criterion', 'one', '--criterion', 'two');
  await fleet.ok('dispatch', 'a');

  const unit = await fleet.reaches('a', 'built');
  expect(fleet.staged('empty')).toMatch(/no commits[\s\S]*status 3/);
  expect(fleet.staged('dirty')).toMatch(/dirty.*stray\.txt[\s\S]*status 3/);
  expect(fleet.staged('detached')).toMatch(/not on your branch[\s\S]*status 3/);
  expect(fleet.staged('short')).toMatch(/C2 is neither met nor delegated[\s\S]*status 3/);
  expect(fleet.staged('broken')).toMatch(/manifest\.json cannot be read[\s\S]*status 2/);
  expect(unit).toMatchObject({ summary: '- did it', attempts: [{ attempt: 1 }] });
  expect(existsSync(join(unit.worktree, 'manifest.json'))).toBe(false);
});

test('a worker parks its unit, and its pane is closed', async () => {
  const fleet = makeFleet();
  await fleet.add('a', '"$PANEFLEET" park --class refuted --why "it works already"');
  await fleet.ok('dispatch', 'a');
  expect((await fleet.reaches('a', 'parked')).park).toEqual({ class: 'refuted', why: 'it works already' });
  expect(await fleet.status()).toMatchObject({ panes: [], run: { outcome: 'DRY-WITH-PARKED' } });
});

test('stop ends every agent and keeps the work, and resume goes on', async () => {
  const fleet = makeFleet();
  const ids = ['a', 'b', 'c', 'held'];
  for (const id of ids)
    await fleet.add(id, `[ -e draft ] && mv draft ${id}.txt && build; echo work >draft; mark ${id}; stay`);
  await fleet.run('dispatch', ...ids);
  for (const id of ['a', 'b', 'c']) await fleet.marked(id);
  const before = await fleet.status();

  await fleet.ok('stop');
  for (const pid of [before.run.supervisorPid, ...before.panes.map(({ pid }) => pid)]) {
    await expect.poll(() => isAlive(pid)).toBe(false);
  }
  const after = await fleet.status();
  expect(after).toMatchObject({ panes: [], run: { supervisorPid: null } });
  expect(after.units.map(({ state }) => state)).toEqual(['stopped', 'stopped', 'stopped', 'queued']);

  await fleet.ok('resume');
  for (const id of ['a', 'b', 'c']) await fleet.reaches(id, 'built');
  await fleet.reaches('held', 'building');
});

test('a merge that waits for its checks does not bring a stopped fleet back', async () => {
  const check = 'test ! -e "$STAGE/slow" || { : >"$STAGE/checking"; sleep 3600; }';
  const fleet = makeFleet({ config: { checks: [{ run: check, cache: false }] } });
  await fleet.add('a', 'build');
  await fleet.ok('dispatch', 'a');
  await fleet.ok('approve', 'a', '--sha', (await fleet.reaches('a', 'built')).headSha);
  fleet.open('slow');
  const merging = fleet.run('merge', 'a');
  await fleet.marked('checking');

  await fleet.ok('stop');
  expect(await merging).toMatchObject({ status: 1, stderr: expect.stringContaining('was stopped') });
  expect((await fleet.status()).run.supervisorPid).toBeNull();

  rmSync(join(fleet.stage, 'slow'));
  await fleet.ok('resume');
  await fleet.reaches('a', 'merged');
});

test('a unit whose worktree was deleted by hand closes cleanly, twice', async () => {
  const fleet = makeFleet();
  await fleet.add('a');
  await fleet.ok('dispatch', 'a');
  rmSync((await fleet.unit('a')).worktree, { recursive: true });
  await fleet.ok('close', 'a');
  expect(await fleet.ok('close', 'a')).toContain('not running');
  expect((await fleet.status()).wip.builders.live).toBe(0);
});

test('a command that changes the run is refused from inside a pane', async () => {
  const fleet = makeFleet();

  await fleet.add(
    'a',
    `node '${BINARY}' wip --builders 9; echo $? >"$STAGE/wip"; node '${BINARY}' status; echo $? >"$STAGE/status"; stay`,
  );
  await fleet.ok('dispatch', 'a');
  await expect.poll(() => fleet.staged('status')).toBe('0\n');
  expect(fleet.staged('wip')).toBe('3\n');
  expect((await fleet.status()).wip.builders.cap).toBe(3);
});
