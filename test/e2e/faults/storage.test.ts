import { execFileSync, spawnSync } from 'node:child_process';
import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BINARY, isAlive, makeFleet } from '../../support/fleet.ts';
import { githubFleet } from '../../support/github/fleet.ts';
import { approved, read, startBuilders, supervisorOf } from './faults.ts';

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

/** A journal with one more line, whose checksum is good. */
const withEvent = (event) => (text) => {
  const rest = JSON.stringify({ at: 1, events: [event] }).slice(1);
  return `${text}{"sum":"${crc32(rest).toString(16).padStart(8, '0')}",${rest}\n`;
};

test.for([
  ['an unknown event', withEvent({ type: 'unit/teleported', unit: 'api' }), /no such event: .*teleported/],
  [
    'an unknown state',
    withEvent({ type: 'unit/moved', unit: 'api', to: 'flying' }),
    /no such event: .*flying/,
  ],
  ['an event that lacks a part', withEvent({ type: 'unit/merged', unit: 'api' }), /no such event/],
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

test("once a damaged run's folder is moved away, the next run closes the pane that it does not know", async () => {
  const fleet = makeFleet();
  await fleet.init({ builders: 1 });
  await startBuilders(fleet, { api: 'echo $$ >"$STAGE/pid"; commit half.txt; mark api; stay' });
  appendFileSync(fleet.paths.journal('test'), 'damage\n');
  await expect.poll(async () => (await fleet.run('resume')).stderr).toContain('move its folder away');

  renameSync(fleet.paths.run('test'), `${fleet.stage}/damaged`);
  await fleet.init({ id: 'next', builders: 1 });
  await startBuilders(fleet, { web: 'mark web; stay' });

  expect(fleet.peakLivePanes()).toBe(1);
  expect(await isAlive(fleet.staged('pid'))).toBe(false);
  expect(fleet.ledger()).toContain("which this run's journal does not know, is closed");
  expect(fleet.repo.git('show', 'panefleet/test/api:half.txt')).toBe('api 1');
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
  // There must be room for the prompt and git's wall, which are smaller files than this makes the journal.
  await fleet.ok('add', 'web', '--prompt', 'Do it', '--criterion', 'long '.repeat(3000));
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

test.runIf(mayMount).for(['local', 'pr'])(
  'under %s delivery a merge waits for room on a nearly full disk, though clearing up has freed some',
  async (delivery) => {
    // It needs 2 MB, which it gives back, and only for a merged result.
    const hungry =
      'git rev-parse -q --verify HEAD^2 || exit 0; head -c 2000000 /dev/zero >big; s=$?; rm big; exit $s';
    const config = { checks: [{ run: hungry, cache: false }], reviewers: [] };
    const { fleet } =
      delivery === 'pr' ? await githubFleet('pr', { config, init: false }) : { fleet: makeFleet({ config }) };
    const disk = fleet.paths.checkouts('');
    mkdirSync(disk);
    await execa('unshare', onSmallDisk(disk, process.execPath, BINARY, 'init'), {
      cwd: fleet.repo.dir,
      env: fleet.env,
      extendEnv: false,
    });
    const filler = `/proc/${await supervisorOf(fleet)}/root${disk}/filler`;
    writeFileSync(filler, Buffer.alloc(3_000_000));
    await approved(fleet, 'api');

    const merging = fleet.run('merge', 'api');
    await expect.poll(fleet.ledger).toContain(`the disk of ${disk} is full`);
    expect((await fleet.unit('api')).state).toBe('merging');
    rmSync(filler);

    await fleet.reaches('api', 'merged');
    await merging;
    expect(fleet.staged('starts')).toBe('api.builder.1\n');
  },
);
