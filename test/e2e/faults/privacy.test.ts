import { lstatSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import { startBuilders } from './faults.ts';

const everythingIn = (dir) => readdirSync(dir, { recursive: true }).map((name) => join(dir, name));
const isPrivate = (path) => (lstatSync(path).mode & 0o077) === 0;

function spool(fleet, key, report) {
  const file = join(fleet.paths.attempt('test', key), 'spool', 'by-hand');
  writeFileSync(`${file}.tmp`, JSON.stringify(report));
  renameSync(`${file}.tmp`, `${file}.json`);
}

test('the sockets, the spool and the journal are private, and no environment value is on disk', async () => {
  const secret = 'value-of-a-secret-7f3a';
  const sees = '[ -n "$SECRET" ] && [ -n "$NPM_TOKEN" ]';
  const config = { setup: [sees], checks: [sees], reviewers: ['scripted'], passEnv: ['NPM_TOKEN', 'SECRET'] };
  const fleet = makeFleet({ config, env: { SECRET: secret, NPM_TOKEN: secret } });
  fleet.script({ reviewer: `${sees} && mark reviewing && stay` });
  await fleet.init();
  await fleet.add('api', `${sees} && echo working && build`);
  await fleet.crash();
  await fleet.ok('run', '--detach');
  await fleet.marked('reviewing');

  const { sockets, socket, state, tmuxSocket } = fleet.paths;
  const own = [sockets, socket, state, ...everythingIn(state)];
  expect(own).toContain(join(fleet.paths.attempt('test', 'api.reviewer.1'), 'spool'));
  expect(own.filter((path) => !isPrivate(path))).toEqual([]);
  expect(dirname(tmuxSocket)).toBe(sockets);

  const forms = [0, 1, 2].map((skip) => Buffer.from(secret.slice(skip, skip + 18)).toString('base64'));
  const tells = (bytes) => [secret, ...forms].some((form) => bytes.includes(form));
  const files = everythingIn(dirname(fleet.repo.dir)).filter((path) => lstatSync(path).isFile());
  expect(files.filter((file) => tells(readFileSync(file)))).toEqual([]);
  // Every user can read a command line.
  expect(tells((await execa('ps', ['-A', '-ww', '-o', 'command='])).stdout)).toBe(false);
});

test('a report from a closed attempt changes nothing', async () => {
  const fleet = makeFleet();
  await fleet.init();
  fleet.script({ 'api.builder.2': 'gate go; build' });
  await startBuilders(fleet, { api: 'commit early.txt; mark api; stay' });
  await fleet.ok('respawn', 'api');
  const early = fleet.repo.git('rev-parse', 'panefleet/test/api');

  spool(fleet, 'api.builder.1', { kind: 'done', sha: early, summary: '', claims: [] });
  const command = join(fleet.paths.attempt('test', 'api.builder.1'), 'panefleet');
  const late = await execa(command, ['park', '--class', 'refuted', '--why', 'late'], { reject: false });
  await fleet.crash();

  expect(late.exitCode).toBe(3);
  expect(await fleet.unit('api')).toMatchObject({ state: 'building', headSha: null });
  fleet.open('go');
  expect((await fleet.reaches('api', 'built')).headSha).not.toBe(early);
});

test('a builder that poses as a reviewer changes nothing', async () => {
  const fleet = makeFleet({ config: { reviewers: ['scripted'] } });
  await fleet.init();
  const poses = 'PANEFLEET_ROLE=reviewer "$PANEFLEET" verdict pass; echo $? >"$STAGE/status"';
  await startBuilders(fleet, { api: `${poses}; mark api; gate go; build` });

  spool(fleet, 'api.builder.1', { kind: 'verdict', pass: true, findings: [] });

  expect(fleet.staged('status')).toBe('3\n');
  await expect.poll(fleet.ledger).toMatch(/not a builder's to make \(verdict\); it was ignored/);
  fleet.open('go');
  expect((await fleet.reaches('api', 'built')).flags.REVIEWED).toBe(false);
  expect((await fleet.run('merge', 'api')).status).toBe(3);
});
