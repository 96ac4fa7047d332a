import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { buildRelease, hasRelease } from '../../../scripts/build/release.mjs';
import { makeFleet } from '../../support/fleet.ts';
import { githubFleet, PASS } from '../../support/github/fleet.ts';
import { read } from './faults.ts';

describe.runIf(hasRelease)('a fleet of the last release', () => {
  let release = { binary: '', remove() {} };
  beforeAll(() => {
    release = buildRelease();
  });
  afterAll(() => release.remove());

  const oldOn =
    (fleet) =>
    (...args) =>
      execa(process.execPath, [release.binary, ...args], {
        cwd: fleet.repo.dir,
        env: fleet.env,
        extendEnv: false,
      });

  test('that was stopped at every step resumes and finishes, and its journal is kept', async () => {
    const check = 'test ! -e verifying.txt || until [ -e "$STAGE/go" ]; do sleep 0.05; done';
    const fleet = makeFleet({ config: { reviewers: ['scripted'], checks: [check] } });
    const old = oldOn(fleet);
    fleet.script({
      builder: 'build',
      reviewer: PASS,
      'building.builder.1': 'commit half.txt; echo unsaved >draft.txt; mark building; stay',
      'building.builder.2': 'git add draft.txt; build',
      'reviewing.reviewer.1': 'mark reviewing; stay',
    });
    const add = (id, ...more) => old('add', id, '--prompt', 'Do it', ...more);
    await old('init', '--run', 'test');
    await add('merged');
    await old('run');
    for (const id of ['building', 'reviewing']) await add(id);
    await add('later', '--after', 'building');
    for (const id of ['building', 'reviewing']) await fleet.marked(id);
    await add('verifying');
    await old('wait', 'verifying', '--for', 'verifying');
    await old('stop');
    const journal = fleet.paths.journal('test');
    const [stored, ledger] = [read(journal), fleet.ledger()];

    fleet.open('go');
    await fleet.ok('resume');
    await fleet.ok('run');

    expect((await fleet.status()).run.outcome).toBe('DRY');
    expect(fleet.repo.git('ls-tree', '--name-only', 'test/integration').split('\n')).toEqual([
      'README.md',
      ...['building', 'draft', 'half', 'later', 'merged', 'reviewing', 'verifying'].map(
        (name) => `${name}.txt`,
      ),
    ]);
    expect(read(journal.replace('.jsonl', '.v1.jsonl'))).toBe(stored);
    expect(fleet.ledger().startsWith(ledger)).toBe(true);
    await fleet.ok('stop');
    await expect(old('status')).rejects.toThrow(/format version 2.*\nUpgrade/);
  });

  test('that is live carries on: its workers report, delegate and are answered', async () => {
    const fleet = makeFleet({ config: { reviewers: ['scripted'] } });
    const old = oldOn(fleet);
    const manifest = `echo '{"criteria":[{"id":"C1","status":"delegated","to":"docs"}]}' >manifest.json`;
    fleet.script({
      reviewer: PASS,
      'api.builder': `mark api; gate go; ${manifest}; build --manifest manifest.json`,
      'web.builder': 'commit port.txt "$("$PANEFLEET" ask Which port?)"; build',
      'docs.builder': `echo '{"criteria":[{"id":"C1","status":"met","evidence":"docs.txt"}]}' >manifest.json; build --manifest manifest.json`,
    });
    await old('init', '--run', 'test');
    await old('add', 'api', '--prompt', 'Do it', '--criterion', 'It is documented');
    await old('add', 'web', '--prompt', 'Do it');
    await old('dispatch', 'api', 'web');
    await fleet.marked('api');
    await expect.poll(fleet.ledger).toContain('Which port?');

    await fleet.add('docs', undefined, '--after', 'api');
    await fleet.ok('answer', 'web', '8080');
    fleet.open('go');
    await fleet.ok('run');

    expect(
      fleet
        .staged('starts')
        .match(/.*builder.*/g)
        .sort(),
    ).toEqual(['api.builder.1', 'docs.builder.1', 'web.builder.1']);
    expect(fleet.repo.git('show', 'test/integration:port.txt')).toBe('8080');
  });

  test('with a pull request open merges it', async () => {
    const { fleet, upstream, ourPulls } = await githubFleet('pr', {
      init: false,
      config: { checks: ['true'] },
    });
    const old = oldOn(fleet);
    await old('init', '--run', 'test');
    await old('add', 'api', '--prompt', 'Do it');
    await old('run', '--detach');
    await old('wait', 'api', '--for', 'reviewed');
    await expect.poll(() => ourPulls()).toHaveLength(1);
    await old('stop');

    await fleet.ok('resume');
    await fleet.run('merge', 'api');

    await fleet.reaches('api', 'merged');
    expect(ourPulls()).toHaveLength(1);
    expect(upstream.git('show', 'main:api.txt')).toBe('api 1');
  });
});
