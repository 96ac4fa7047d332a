import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import { githubFleet } from '../../support/github/fleet.ts';
import { approved } from '../faults/faults.ts';

test('a merge that waits for its checks ends when a new run starts, and says why', async () => {
  const check = 'git rev-parse -q --verify HEAD^2 || exit 0; : >"$STAGE/checking"; sleep 3600';
  const fleet = makeFleet({ config: { checks: [{ run: check, cache: false }] } });
  await fleet.init();
  await approved(fleet, 'api');
  const merging = fleet.run('merge', 'api');
  await fleet.marked('checking');

  await fleet.init({ id: 'next' });

  expect(await merging).toMatchObject({ status: 1, stderr: expect.stringContaining('Run next was started') });
  await fleet.reaches('api', 'built');
});

test('a delivered unit is followed in the next run, and what comes after it waits until it is accepted', async () => {
  const { fleet, upstream, ourPulls } = await githubFleet('contribute', {
    github: { postWithoutAsking: true },
  });
  await fleet.add('api');
  await fleet.add('web', 'test -e api.txt && build', '--after', 'api');
  await fleet.run('run');
  await fleet.reaches('api', 'delivered');

  await fleet.init({ id: 'next' });
  await fleet.run('run');

  expect((await fleet.status()).units).toMatchObject([
    { id: 'api', state: 'delivered', flags: { REVIEWED: true, PR_OPEN: true } },
    { id: 'web', state: 'parked', after: ['api'] },
  ]);
  upstream.merge(ourPulls()[0].number);
  await fleet.reaches('web', 'delivered');
  expect(fleet.staged('starts').match(/.*builder.*/g)).toEqual(['api.builder.1', 'web.builder.1']);
});
