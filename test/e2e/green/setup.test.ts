import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { makeFleet } from '../../support/fleet.ts';
import { countRunning } from '../../support/sleeper.ts';

const PASS = '"$PANEFLEET" verdict pass';
const linesOf = (text) => text.trim().split('\n');

describe('a service that setup starts', () => {
  // Like Redis it has no marker in its environment, and before each answer it prints more than a pipe holds.
  const files = {
    '.gitignore': 'ask\nanswer\n',
    'serve.sh':
      'while :; do if [ -e ask ]; then rm ask; printf "%0200000d served\\n" 0; : >answer; fi; sleep 0.05; done\n',
    'ask.sh': 'rm -f answer; : >ask; until [ -e answer ]; do sleep 0.05; done\n',
  };
  const service = `sh serve.sh ${process.pid}`;
  const setup = [`env -i PATH="$PATH" ${service} &`, 'sh ask.sh'];

  test('serves every check, the builder and the reviewer, and is ended after each', async () => {
    const fleet = makeFleet({
      files,
      config: { setup, checks: ['sh ask.sh', 'sh ask.sh'], reviewers: ['scripted'] },
    });
    fleet.script({ builder: 'sh ask.sh && build', reviewer: `sh ask.sh && ${PASS}` });
    await fleet.init();
    await fleet.add('a');
    await fleet.ok('run');
    expect(await fleet.unit('a')).toMatchObject({ state: 'merged', flags: { WT_CLEAN: true } });
    expect(await countRunning(service)).toBe(0);
  });

  test("outlives the supervisor for a builder, and is started again for the unit's next", async () => {
    const fleet = makeFleet({ files, config: { setup, checks: [] } });
    fleet.script({
      'a.builder.1': 'mark one; gate go; sh ask.sh && build',
      'a.builder.2': 'sh ask.sh && mark two; stay',
    });
    await fleet.init();
    await fleet.add('a');
    await fleet.ok('dispatch', 'a');
    await fleet.marked('one');
    await fleet.crash();
    fleet.open('go');
    await fleet.reaches('a', 'built');
    expect(await countRunning(service)).toBe(0);

    await fleet.ok('reject', 'a', '--finding', 'Once more');
    await fleet.ok('run', '--detach');
    await fleet.marked('two');
    await fleet.ok('stop');
    expect(await countRunning(service)).toBe(0);
  });

  test('for a check is ended by the supervisor that follows one which was killed', async () => {
    const once = 'test -e "$STAGE/check" || { : >"$STAGE/check"; sleep 3600; }';
    const fleet = makeFleet({ files, config: { setup, checks: [once] } });
    await fleet.init();
    await fleet.add('a', 'build');
    await fleet.ok('dispatch', 'a');
    await fleet.marked('check');
    await fleet.crash();
    await fleet.reaches('a', 'built');
    expect(await countRunning(service)).toBe(0);
  });
});

describe('what setup changed', () => {
  const INSTALL =
    'echo rewritten >lock; rm -f stale; mkdir -p node_modules/a env out; : >node_modules/a/index.js; : >env/pyvenv.cfg; : >out/made; : >"new [1].lock"';
  const SWEEP = 'git add -A; git commit -qm Work';

  async function built(builder) {
    const fleet = makeFleet({
      files: { lock: 'old\n', stale: '' },
      config: { setup: [INSTALL], checks: ['grep -q rewritten lock'], reviewers: ['scripted'] },
    });
    fleet.repo.write({ '../home/.config/git/ignore': '*.swp' });
    fleet.script({ reviewer: PASS });
    await fleet.init();
    await fleet.add('a', builder);
    await fleet.ok('run');
    const { state, worktree } = await fleet.unit('a');
    expect([state, existsSync(worktree)]).toEqual(['merged', false]);
    return { fleet, changed: linesOf(fleet.repo.git('diff', '--name-only', 'main', 'test/integration')) };
  }

  test.for([
    ['as setup left it', 'build'],
    ['once the builder has installed again', `${INSTALL}; : >node_modules/more; build`],
  ])('is not asked for by done, and keeps no worktree, %s', async ([, builder]) => {
    expect((await built(builder)).changed).toEqual(['a.txt']);
  });

  test("is not swept up by git add -A, which still takes the builder's work and follows the user's excludes", async () => {
    const elsewhere =
      'git init -q "$STAGE/other"; (cd "$STAGE/other"; : >"new [1].lock"; git status -s >../status)';
    const { fleet, changed } = await built(
      `: >out/mine; ${elsewhere}; : >a.swp; ${SWEEP}; rm a.swp; "$PANEFLEET" done`,
    );
    expect(changed).toEqual(['out/mine']);
    expect(fleet.staged('status')).toContain('new [1].lock');
  });

  test('is named by done where it was committed all the same', async () => {
    const { fleet, changed } = await built(
      `${INSTALL}; : >a.txt; git add -f node_modules; ${SWEEP}; "$PANEFLEET" done 2>"$STAGE/said"
       git reset -q HEAD^ -- node_modules stale; git commit -qm Mend; "$PANEFLEET" done`,
    );
    expect(fleet.staged('said')).toContain("what the project's setup wrote: node_modules/, lock, stale.");
    expect(changed).toEqual(['a.txt', 'lock']);
  });

  test("does not hide the builder's own change to the same file", async () => {
    const { fleet } = await built(
      `echo mine >>lock; "$PANEFLEET" done 2>"$STAGE/said"; ${SWEEP}; "$PANEFLEET" done`,
    );
    expect(fleet.staged('said')).toContain('uncommitted changes in: lock.');
    expect(fleet.repo.git('show', 'test/integration:lock')).toBe('old\nmine');
  });
});
