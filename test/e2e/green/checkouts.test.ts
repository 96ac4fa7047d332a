import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { buildRelease, hasRelease } from '../../../scripts/build/release.mjs';
import { requireId } from '../../../src/core/rules/ids.ts';
import { makeFleet } from '../../support/fleet.ts';

const PASS = '"$PANEFLEET" verdict pass';
const linesOf = (text) => text.trim().split('\n');

test("a test outside the cone of the user's sparse checkout is run", async () => {
  const fleet = makeFleet({
    files: { 'app/sum': '3\n', 'tests/sum.sh': 'grep -q 3 app/sum\n' },
    config: { checks: ['for each in $(find . -name "*.sh"); do sh "$each" || exit 1; done'] },
  });
  fleet.repo.git('sparse-checkout', 'init', '--cone');
  fleet.repo.git('sparse-checkout', 'set', 'app');
  await fleet.init();
  await fleet.add('a', 'ls tests >"$STAGE/seen"; commit app/sum 4; "$PANEFLEET" done');
  await fleet.ok('dispatch', 'a');
  await fleet.reaches('a', 'rejected');
  expect(fleet.staged('seen')).toBe('sum.sh\n');
});

test('checks and reviewers run at plain paths, which differ for units whose ids look alike', async () => {
  const where = 'pwd >>"$STAGE/paths"';
  const fleet = makeFleet({ config: { checks: [where], reviewers: ['scripted'] } });
  fleet.script({ builder: 'build', reviewer: `${where}; ${PASS}` });
  await fleet.init();
  for (const id of ['a.b', 'a-b']) await fleet.add(id);
  await fleet.ok('run');

  const paths = [...new Set(linesOf(fleet.staged('paths')))].map((path) =>
    relative(fleet.paths.checkouts(''), path),
  );
  expect(paths.filter((path) => path.includes('reviewer'))).toHaveLength(2);
  for (const path of paths) expect(path).toMatch(/^\w[\w.]*\/\w[\w-]*$/);
  expect(() => requireId('run', dirname(paths[0]))).toThrow('cannot be a run id');
});

test.runIf(hasRelease)(
  'a reviewer that is live during an upgrade keeps its checkout until it closes',
  async () => {
    const release = buildRelease();
    onTestFinished(release.remove);
    const fleet = makeFleet({ config: { reviewers: ['scripted'], checks: [] } });
    const old = (...args) =>
      execa(process.execPath, [release.binary, ...args], {
        cwd: fleet.repo.dir,
        env: fleet.env,
        extendEnv: false,
      });
    fleet.script({ builder: 'build', reviewer: `mark reviewing; gate go; test -e a.txt && ${PASS}` });
    await old('init', '--run', 'test');
    await old('add', 'a', '--prompt', 'Do a');
    await old('run', '--detach');
    await fleet.marked('reviewing');
    const former = fleet.paths.checkouts('.throwaway');

    await fleet.ok('resume');
    expect(existsSync(join(former, 'a.reviewer.1/a.txt'))).toBe(true);
    fleet.open('go');
    await fleet.reaches('a', 'merged');
    await expect.poll(() => readdirSync(former)).toEqual([]);
  },
);

test.for([
  ['an edit', 'echo mended >a.txt', 'changed or new: a.txt'],
  ['a staged edit', 'echo mended >a.txt; git add a.txt', 'changed or new: a.txt'],
  ['a new file', 'echo mended >missing.txt', 'changed or new: missing.txt'],
  ['an edit to what setup rewrote', 'echo mended >lock', 'changed or new: lock'],
  ['a commit', 'commit a.txt mended', 'HEAD is at'],
  ['another HEAD', 'git switch -q --detach HEAD^', 'HEAD is at'],
])("a reviewer's pass is refused after %s, until it does as it is told", async ([, change, refusal]) => {
  const fleet = makeFleet({
    files: { lock: 'old\n' },
    config: {
      reviewers: ['scripted'],
      copy: ['local.cfg'],
      setup: ['echo new >lock; mkdir deps; : >deps/a'],
    },
  });
  fleet.repo.write({ 'local.cfg': '' });
  const undo = `eval "$(sed -n 's/.*run \`\\(.*\\)\`.*/\\1/p' "$STAGE/said")"; rm -f missing.txt`;
  fleet.script({
    builder: 'build',
    reviewer: `${change}; ${PASS} 2>"$STAGE/said"; mark "status-$?"; gate go; ${undo}; ${PASS}`,
  });
  await fleet.init();
  await fleet.add('a');
  await fleet.ok('run', '--detach');
  await fleet.marked('status-3');
  expect(fleet.staged('said')).toContain(refusal);
  expect(fleet.staged('said')).toContain('verdict fail --finding');
  expect((await fleet.unit('a')).state).toBe('reviewing');
  fleet.open('go');
  await fleet.reaches('a', 'merged');
});
