import { appendFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive, makeFleet } from '../../support/fleet.ts';
import { install, supervisorOf } from './faults.ts';

test('an upgrade takes over from a running supervisor, and the old workers still report', async () => {
  const fleet = makeFleet();
  const old = install(fleet);
  appendFileSync(join(old.dist, 'build-id'), 'older');
  fleet.script({ builder: 'mark "$PANEFLEET_UNIT"; gate go; build' });
  await old.run('add', 'api', '--prompt', 'Do it');
  await old.run('dispatch', 'api');
  await fleet.marked('api');

  rmSync(old.dist, { recursive: true });
  await fleet.crash();
  const before = await supervisorOf(fleet);
  await Promise.all([fleet.add('web'), fleet.add('docs')]);

  expect(await isAlive(before)).toBe(false);
  fleet.open('go');
  await fleet.reaches('api', 'built');
  expect(fleet.staged('starts')).toBe('api.builder.1\n');
  expect((await fleet.status()).units).toHaveLength(3);
  await fleet.crash();
  await expect.poll(() => readdirSync(fleet.paths.programs)).toHaveLength(1);
});
