import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { BINARY, isAlive, makeFleet } from '../../support/fleet.ts';
import { read, startBuilders, supervisorOf } from './faults.ts';

const unitsOf = async (fleet) => (await fleet.status()).units.map(({ id }) => id);

async function stoppedRun() {
  const fleet = makeFleet();
  await fleet.init();
  await fleet.add('api');
  await fleet.ok('stop');
  return { fleet, journal: fleet.paths.journal('test') };
}

test('a torn last line of the journal is dropped, and the run goes on', async () => {
  const { fleet, journal } = await stoppedRun();
  appendFileSync(journal, '{"sum":"12345678","at":1,"events":[{"type":"unit-ad');

  expect(await unitsOf(fleet)).toEqual(['api']);
  await fleet.add('web');
  await fleet.ok('stop');

  expect(await unitsOf(fleet)).toEqual(['api', 'web']);
});

test.for([
  ['damage in the middle', (text) => text.replace('"api"', '"apj"'), /damaged at line \d+.*left as it is/],
  ['a newer format', (text) => text.replace(/"version":\d+/, '"version":99'), /version 99.*\nUpgrade/],
])('a journal with %s is refused and left untouched', async ([, spoil, message]) => {
  const { fleet, journal } = await stoppedRun();
  const whole = readFileSync(journal, 'utf8');
  writeFileSync(journal, spoil(whole));
  const ledger = fleet.ledger();

  for (const command of [['status'], ['resume'], ['add', 'web', '--prompt', 'Do it'], ['init']])
    expect(await fleet.run(...command)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });

  expect(readFileSync(journal, 'utf8')).toBe(spoil(whole));
  expect(fleet.ledger()).toBe(ledger);
  writeFileSync(journal, whole);
  await fleet.add('web');
  expect(await unitsOf(fleet)).toEqual(['api', 'web']);
});

/** The kernel then cuts the supervisor's writes short and refuses them, as on a full disk. */
async function fillDisk(fleet, room = 20) {
  const pid = await supervisorOf(fleet);
  const limit = (bytes) => void execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
  limit(statSync(fleet.paths.journal('test')).size + room);
  return () => limit('unlimited');
}

const onLinux = test.runIf(process.platform === 'linux');

onLinux(
  'on a full disk nothing is acknowledged or lost, and the run goes on when there is room',
  async () => {
    const fleet = makeFleet();
    await fleet.init();
    await startBuilders(fleet, { api: 'mark api; gate go; build' });
    const before = read(fleet.paths.journal('test'));
    const makeRoom = await fillDisk(fleet);

    const refusal = { status: 1, stderr: expect.stringContaining('nothing was changed') };
    expect(await fleet.run('add', 'web', '--prompt', 'Do it')).toMatchObject(refusal);
    expect(await fleet.run('close', 'api')).toMatchObject(refusal);
    fleet.open('go');
    await expect.poll(() => read(fleet.paths.log)).toContain('reading the reports of api');

    expect((await fleet.status()).units).toMatchObject([{ id: 'api', state: 'building' }]);
    expect(read(fleet.paths.journal('test'))).toBe(before);
    makeRoom();
    await fleet.reaches('api', 'built');
    await fleet.add('web');
    await fleet.crash();
    expect(await unitsOf(fleet)).toEqual(['api', 'web']);
  },
);

onLinux('a pane whose start could not be recorded is not started over', async () => {
  const setup = ': >"$STAGE/setup"; until [ -e "$STAGE/go" ]; do sleep 0.05; done';
  // A second launch would take the lock of a live git for a stale one.
  const holdsLock =
    'lock=$(git rev-parse --git-path index.lock); : >"$lock"; mark api; gate finish; rm "$lock" || exit';
  const fleet = makeFleet({ config: { setup: [setup] } });
  await fleet.init();
  await fleet.add('api', `${holdsLock}; build`);
  const dispatching = fleet.run('dispatch', 'api');
  await fleet.marked('setup');
  // There must be room for the prompt, which is a smaller file than this makes the journal.
  await fleet.ok('add', 'web', '--prompt', 'Do it', '--criterion', 'long '.repeat(1000));
  const makeRoom = await fillDisk(fleet);

  fleet.open('go');
  await fleet.marked('api');
  await expect.poll(() => read(fleet.paths.log)).toContain('recording launched');
  // The fault lasts for longer than the supervisor waits before it takes a step again.
  await sleep(3000);
  makeRoom();

  expect((await dispatching).status).toBe(0);
  fleet.open('finish');
  await fleet.reaches('api', 'built');
  expect(fleet.staged('starts')).toBe('api.builder.1\n');
});

onLinux('stop closes the panes on a full disk too', async () => {
  const fleet = makeFleet();
  await fleet.init();
  await startBuilders(fleet, { api: `trap '' HUP; echo $$ >"$STAGE/pid"; mark api; stay` });
  await fillDisk(fleet);

  await fleet.ok('stop');

  expect(await isAlive(fleet.staged('pid'))).toBe(false);
});

/** The arguments of `unshare` for a command that alone, with its children, sees a disk of 4 MB at `folder`. */
function onSmallDisk(folder, ...command) {
  const asOneself = `unshare --map-user=${process.getuid()} --map-group=${process.getgid()}`;
  const script = `mount -t tmpfs -o size=4m none "$0" && exec ${asOneself} "$@"`;
  return ['--map-root-user', '--mount', 'sh', '-c', script, folder, ...command];
}

const mayMount = spawnSync('unshare', onSmallDisk(import.meta.dirname, 'true')).status === 0;

test.runIf(mayMount)(
  'what fails on a full disk blames nobody, and is done again when there is room',
  async () => {
    const fleet = makeFleet({ config: { checks: ['true'] } });
    const disk = fleet.paths.checkouts('');
    mkdirSync(disk);
    execFileSync('unshare', onSmallDisk(disk, process.execPath, BINARY, 'init'), {
      cwd: fleet.repo.dir,
      env: fleet.env,
    });
    await fleet.add('api', 'commit api.txt; cat /dev/zero >../../filler; "$PANEFLEET" done');
    await fleet.add('web', 'build');

    await fleet.ok('dispatch', 'api');
    await expect.poll(fleet.ledger).toContain(`the disk of ${disk} is full`);
    const dispatching = fleet.run('dispatch', 'web');
    await fleet.reaches('web', 'building');
    rmSync(`/proc/${await supervisorOf(fleet)}/root${disk}/filler`);

    expect((await dispatching).status).toBe(0);
    for (const id of ['api', 'web']) await fleet.reaches(id, 'built');
    expect(fleet.staged('starts')).toBe('api.builder.1\nweb.builder.1\n');
  },
);
