import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BINARY, makeFleet, scripted } from '../support/fleet.ts';
import { githubFleet } from '../support/github/fleet.ts';
import { examplesOn } from '../support/manual.ts';

/** A fleet with `panefleet` on its PATH, and a way to type a page's examples into it. */
function reader(fleet = makeFleet()) {
  const bin = join(fleet.stage, 'bin');
  mkdirSync(bin);
  symlinkSync(BINARY, join(bin, 'panefleet'));
  const env = { ...fleet.env, PATH: `${bin}:${fleet.env.PATH}` };
  return {
    ...fleet,
    type: (lines) => execa('sh', ['-ec', lines], { cwd: fleet.repo.dir, env, extendEnv: false }),
  };
}

test('the example of runs.md sets up a run', async () => {
  const fleet = reader();
  const { stdout } = await fleet.type(examplesOn('docs/runs.md').join(''));
  expect(stdout).toMatch(/builders 0\/4[\s\S]*docs +queued/);
});

test('the example of agents.md tries a rule on a saved screen', async () => {
  const mine = { ...scripted(), rules: [{ name: 'waits', activity: 'idle', screen: 'waits$' }] };
  const fleet = reader(makeFleet({ config: { agents: { mine } } }));
  await fleet.add('my-unit');
  await fleet.ok('dispatch', 'my-unit');
  await expect.poll(() => fleet.ok('peek', 'my-unit')).toContain('waits');
  expect((await fleet.type(examplesOn('docs/agents.md').join(''))).stdout).toMatch(/idle.*waits/);
});

test('the example of guard.md is refused', async () => {
  await expect(reader().type(examplesOn('docs/guard.md').join(''))).rejects.toMatchObject({ exitCode: 3 });
});

test('the examples of missions.md finish a mission, and run one in a fleet', async () => {
  const manifest = (test) => JSON.stringify({ private: true, scripts: { test } });
  const [alone, inFleet] = examplesOn('docs/missions.md');
  const fleet = reader(makeFleet({ files: { 'package.json': manifest('true'), 'upload.js': '' } }));
  fleet.repo.git('add', 'panefleet.json');
  fleet.repo.write({ '../stage/checkpoint.md': '## NEXT EXACT ACTION\n\nCommit.\n' });
  const [setUp, work] = alone.replace('/tmp/', `${fleet.stage}/`).split(/(?=npm run swe:start)/);
  await fleet.type(setUp);
  fleet.repo.git('commit', '-am', 'Add the scripts');
  await fleet.type(work.replace('git commit', 'echo retry >upload.js; git commit'));
  expect(await fleet.ok('mission', 'status', '007-retry')).toContain('DONE');

  await fleet.type(inFleet);
  expect((await fleet.unit('007-retry')).state).toBe('building');
});

test('the examples of github.md import an issue, assist its rival, and ask for an alternative', async () => {
  const { fleet, upstream, issues } = await githubFleet('contribute');
  const { type } = reader(fleet);
  const [importing, deciding, posting] = examplesOn('docs/github.md');
  issues(11);
  issues(1, { labels: ['bug'] });
  const rival = upstream.rival('Fixes #12', { 'port.js': 'const port = Number(text) || 80;\n' });
  fleet.script({
    reviewer: `"$PANEFLEET" verdict fail --finding 'port.js:1: \`const port = Number(text) || 80;\` Port 0 is lost.'`,
  });

  await expect(type(importing)).rejects.toMatchObject({ exitCode: 3 });
  expect((await type(posting)).stdout).toContain('Port 0 is lost');
  await expect.poll(() => rival.comments.length).toBe(1);
  await type(deciding);
  expect(fleet.ledger()).toContain('Theirs has stalled');
});
