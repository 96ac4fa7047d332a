import { expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';

const THEIRS = {
  notify: 'echo "$GH_TOKEN" >>"$STAGE/ran"',
  setup: ['echo "$GH_TOKEN" >>"$STAGE/ran"'],
  passEnv: ['GH_TOKEN'],
};

function committedBy(author) {
  const fleet = makeFleet({ config: THEIRS, env: { GH_TOKEN: 'made-up' } });
  fleet.repo.git('add', 'panefleet.json');
  fleet.repo.git('commit', '-qm', 'Configure', '--author', author);
  return fleet;
}

const OTHER = 'Other <other@example.com>';

test("someone else's config runs nothing until the person has seen it and said yes, once", async () => {
  const fleet = committedBy(OTHER);
  expect(await fleet.init()).toMatch(
    /by Other <other@example.com>, so nothing runs[\s\S]*\+ "passEnv": \["GH_TOKEN"\]/,
  );
  await fleet.ok('stop');
  for (const args of [['add', 'a', '--prompt', 'Do a'], ['dispatch', 'a'], ['run']])
    expect(await fleet.run(...args)).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('panefleet trust'),
    });
  expect(fleet.staged('ran')).toBe('');

  await fleet.ok('trust');

  await fleet.init({ id: 'next' });
  await fleet.add('a');
  await fleet.ok('dispatch', 'a');
  expect(fleet.staged('ran')).toContain('made-up');
});

test('a key says yes too', async () => {
  const fleet = committedBy(OTHER);
  await fleet.run('pause');
  const screen = await fleet.openDashboard();
  await screen.shows('is by Other');

  await screen.press('Y').shows('+ "setup"');
  await screen.press('y').shows('in force now');

  await fleet.add('a');
});

test("one's own needs no such step, until someone else changes what it runs", async () => {
  const fleet = committedBy('Test <TEST@example.com>');
  await fleet.add('a');
  fleet.configure({ ...THEIRS, checks: ['true'] });
  await fleet.ok('stop');
  fleet.repo.git('switch', '-qc', 'theirs');
  fleet.repo.git('commit', '-qam', 'Check');
  fleet.configure({ ...THEIRS, checks: ['theirs'] });
  fleet.repo.git('commit', '-qam', 'Check more', '--author', OTHER);
  fleet.repo.git('switch', '-q', 'main');
  fleet.repo.git('merge', '-q', 'theirs');

  expect(await fleet.init()).toContain('+ "checks": ["theirs"]');
  expect((await fleet.run('dispatch', 'a')).status).toBe(3);
});

test("a new run does not take in a worker's edit", async () => {
  const fleet = makeFleet({ config: { checks: ['true'] } });
  await fleet.add('a', `sed -i 's/"true"//' '${fleet.repo.dir}/panefleet.json'; build`);
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'built');

  await fleet.init();
  await fleet.crash();

  expect((await fleet.status()).run).toMatchObject({
    checks: true,
    configChange: { diff: ['- "checks": ["true"]', '+ "checks": []'] },
  });
});

test("someone else's config is theirs whatever git would make of its line ends", async () => {
  const fleet = makeFleet({ config: THEIRS });
  fleet.repo.write({ 'panefleet.json': `${JSON.stringify(THEIRS)}\r\n` });
  fleet.repo.git('add', 'panefleet.json');
  fleet.repo.git('commit', '-qm', 'Configure', '--author', OTHER);
  fleet.repo.git('config', 'core.autocrlf', 'input');

  expect(await fleet.init()).toContain('nothing runs');
});
