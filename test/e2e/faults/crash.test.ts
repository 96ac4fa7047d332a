import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import { sleeper } from '../../support/sleeper.ts';
import {
  approved,
  ends,
  install,
  keepSupervisorDown,
  linesOf,
  read,
  startBuilders,
  supervisorOf,
} from './faults.ts';

/** The first run of this check never ends, and leaves a daemon too. Later runs pass. */
const stuck = sleeper();
const STUCK_ONCE = `[ -e "$STAGE/check" ] && exit; (nohup ${stuck.command} &); : >"$STAGE/check"; ${stuck.command}`;

test('a worker is adopted undisturbed, however often the supervisor is killed', async () => {
  const fleet = makeFleet();
  await startBuilders(fleet, { api: 'mark api; read line; echo "$line" >"$STAGE/heard"; build' });
  const { id, pid } = await fleet.pane('api');

  for (let kill = 0; kill < 8; kill++) await fleet.crash();

  expect(await fleet.pane('api')).toMatchObject({ id, pid, attempt: 1 });
  await fleet.ok('send', 'api', 'go on');
  await fleet.reaches('api', 'built');
  expect(fleet.staged('heard')).toBe('go on\n');
  expect(fleet.staged('starts')).toBe('api.builder.1\n');
});

test('a report made while the supervisor is down counts, and a death is noticed', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await startBuilders(fleet, { api: 'mark api; gate go; build', web: 'mark web; gate go; exit 7' });
  const release = await keepSupervisorDown(fleet);

  fleet.open('go');
  await expect.poll(() => read(join(fleet.paths.attempt('test', 'api.builder.1'), 'fence'))).not.toBe('');
  expect(await supervisorOf(fleet)).toBeNull();
  release();

  expect((await fleet.reaches('api', 'built')).headSha).toBe(
    fleet.repo.git('rev-parse', 'panefleet/test/api'),
  );
  expect((await fleet.reaches('web', 'stopped')).note).toContain('status 7');
});

test('a dispatch in flight starts one worker, and its first setup is ended', async () => {
  const fleet = makeFleet({ config: { setup: [STUCK_ONCE] } });
  await fleet.add('api', 'mark api; stay');
  const dispatching = fleet.run('dispatch', 'api');
  await expect.poll(stuck.running).toBe(2);

  await fleet.crash();

  expect(await dispatching).toMatchObject({ status: 0, stdout: expect.stringContaining('attempt 1') });
  await fleet.marked('api');
  expect(fleet.staged('starts')).toBe('api.builder.1\n');
  expect(await stuck.running()).toBe(0);
});

test('a message in flight is not typed twice', async () => {
  const fleet = makeFleet();
  // It kills the supervisor as the first character arrives.
  const script = `stty -icanon; mark api; dd bs=1 count=1 2>/dev/null >"$STAGE/heard"; kill -9 $(cat "$STAGE/supervisor"); cat >>"$STAGE/heard"`;
  await startBuilders(fleet, { api: script });
  writeFileSync(join(fleet.stage, 'supervisor'), String(await supervisorOf(fleet)));

  const { stderr } = await fleet.run('send', 'api', 'once');
  // Unless its Enter came in time, it is half-typed text, which the next must not join.
  const { status } = await fleet.run('send', 'api', 'end');

  await expect.poll(() => fleet.staged('heard')).toBe(status === 3 ? 'once' : 'once\nend\n');
  expect(stderr).toMatch(/^$|not typed again/);
});

test('a merge that is cut off just as BASE moves is recorded, and made once', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await approved(fleet, 'api');
  const pid = await supervisorOf(fleet);
  const hook = `#!/bin/sh\n[ "$1" = committed ] && grep -q test/integration && kill -9 ${pid}\nexit 0\n`;
  writeFileSync(join(fleet.paths.commonDir, 'hooks/reference-transaction'), hook, { mode: 0o755 });

  expect(await fleet.ok('merge', 'api')).toContain('is merged');

  expect(await supervisorOf(fleet)).not.toBe(pid);
  expect(fleet.repo.git('log', '--merges', '--format=%s', 'test/integration')).toBe('Merge api: Do api');
  expect(fleet.ledger().match(/MERGED=t|incident/gi)).toEqual(['MERGED=t']);
});

test('a check that was running is ended with its daemon, and run again', async () => {
  const fleet = makeFleet({ config: { checks: [STUCK_ONCE] } });
  await fleet.add('api', 'build');
  await fleet.ok('dispatch', 'api');
  await expect.poll(stuck.running).toBe(2);

  await fleet.crash();

  await fleet.reaches('api', 'built');
  expect(await stuck.running()).toBe(0);
  expect(linesOf(fleet.repo.git('worktree', 'list'))).toHaveLength(2);
});

test('a checkout whose removal was cut short is cleared away', async () => {
  const fleet = makeFleet();
  await fleet.init();
  const throwaways = fleet.paths.checkouts('.throwaway');
  fleet.repo.write({ '../repo.panefleet/.throwaway/api+verify~removed/file': '' });

  await fleet.crash();

  await expect.poll(() => readdirSync(throwaways)).toEqual([]);
  expect(read(fleet.paths.log)).toBe('');
});

test('a supervisor that keeps crashing by itself is given up, and resume adopts its workers', async () => {
  const fleet = makeFleet();
  await startBuilders(fleet, { api: 'mark api; stay' });
  const { pid } = await fleet.pane('api');
  const hasGivenUp = () => /crashed \d+ times in a row/.test(read(fleet.paths.log));

  for (let crashes = 0; !hasGivenUp(); crashes++) {
    expect(crashes).toBeLessThan(30);
    const supervisor = await supervisorOf(fleet);
    // A signal that it has no use for ends it as a fault of its own would, and leaves no core file.
    process.kill(supervisor, 'SIGUSR2');
    await ends(supervisor);
    await expect.poll(async () => hasGivenUp() || supervisorOf(fleet)).toBeTruthy();
  }

  expect(await fleet.ok('status')).toContain('panefleet resume');
  await fleet.ok('resume');
  expect(await fleet.pane('api')).toMatchObject({ pid, attempt: 1 });
});

test('a command says so when the supervisor cannot start at all', async () => {
  const fleet = makeFleet();
  const broken = install(fleet);
  writeFileSync(join(broken.dist, 'supervisor.cjs'), 'process.exit(5)');

  const { exitCode, stderr } = await broken.run('init');

  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/does not start.*crashed 6 times in a row, last with status 5/);
  expect(stderr).toContain(fleet.paths.log);
});
