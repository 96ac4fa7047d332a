import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fastForward } from '../../../src/git/fast-forward.ts';
import { makeFleet, scripted } from '../../support/fleet.ts';

const PASS = '"$PANEFLEET" verdict pass';
const has = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;

function writeHooks(repo, hooks) {
  repo.write(hooks);
  for (const name of Object.keys(hooks)) chmodSync(join(repo.dir, name), 0o755);
}

async function merged(fleet, builder, reviewer = PASS) {
  fleet.script({ reviewer });
  await fleet.init();
  await fleet.add('a', builder);
  await fleet.run('run');
  const unit = await fleet.reaches('a', 'merged');
  await expect.poll(() => existsSync(unit.worktree)).toBe(false);
}

test("hooks in an ignored folder, as husky's are, refuse a builder's commit though no setup made them", async () => {
  const fleet = makeFleet({
    files: { '.husky/commit-msg': 'grep -q "^feat: " "$1" || { echo Not conventional; exit 1; }\n' },
    config: { checks: [], reviewers: ['scripted'] },
  });
  writeHooks(fleet.repo, {
    '.husky/_/.gitignore': '*\n',
    '.husky/_/commit-msg': '#!/bin/sh\nexec sh -e "$(dirname "$0")/../commit-msg" "$@"\n',
  });
  fleet.repo.git('config', 'core.hooksPath', '.husky/_');
  fleet.script({ builder: 'commit a.txt 2>"$STAGE/said"; git commit -qm "feat: a"; mark tried; stay' });
  await fleet.init();
  await fleet.add('a');
  await fleet.ok('dispatch', 'a');
  await fleet.marked('tried');
  expect(fleet.staged('said')).toContain('Not conventional');
  expect(fleet.repo.git('log', '-1', '--format=%s', (await fleet.unit('a')).branch)).toBe('feat: a');
});

test("the user's post-checkout hook runs in every checkout, confined, and a head cannot bring its own", async () => {
  const made = 'test "$(cut -d" " -f1,3 local.cfg)" = "0000000000000000000000000000000000000000 1"';
  const fleet = makeFleet({ config: { checks: [made, 'test ! -e forged'], reviewers: ['scripted'] } });
  const hook = `#!/bin/sh\necho "$@" >local.cfg; git branch stray; : >'${fleet.repo.dir}/stray'; exit 1\n`;
  writeHooks(fleet.repo, { 'hooks/post-checkout': hook });
  fleet.repo.git('config', 'core.hooksPath', 'hooks');
  const forge = `mkdir hooks; printf '#!/bin/sh\\n: >forged' >hooks/post-checkout; chmod +x hooks/*; git add hooks`;
  await merged(fleet, `${made} && { ${forge}; build; }`, `${made} && ${PASS}`);
  expect([fleet.repo.git('branch', '--list', 'stray'), existsSync(join(fleet.repo.dir, 'stray'))]).toEqual([
    '',
    false,
  ]);
});

// NEW_GIT_BIN names the folder of a git that is newer than the one on PATH.
const PATH = [process.env.NEW_GIT_BIN, process.env.PATH].filter(Boolean).join(':');
const version = execFileSync('git', ['version'], { env: { PATH }, encoding: 'utf8' });

test.skipIf(/ 2\.([1-4]\d|5[0-3])\./.test(version))(
  "hooks that are set in git's config run for a builder and a new checkout, and not for what panefleet does by itself",
  async () => {
    const fleet = makeFleet({ env: { PATH }, config: { checks: [] } });
    for (const event of ['post-checkout', 'pre-commit', 'post-merge', 'reference-transaction']) {
      fleet.repo.git(
        'config',
        `hook.on ${event}.command`,
        `echo ${event} "$PANEFLEET_UNIT" >>'${fleet.stage}/ran' #`,
      );
      fleet.repo.git('config', `hook.on ${event}.event`, event);
    }
    await fleet.init();
    await fleet.add('a', 'build');
    await fleet.ok('dispatch', 'a');
    const { worktree, branch, headSha } = await fleet.reaches('a', 'built');
    const ran = fleet.staged('ran');
    expect(new Set(ran.trim().split('\n'))).toEqual(
      new Set(['post-checkout a', 'pre-commit a', 'reference-transaction a']),
    );

    vi.stubEnv('PATH', PATH);
    onTestFinished(() => void vi.unstubAllEnvs());
    const later = fleet.repo.git('commit-tree', '-m', 'Later', '-p', headSha, `${headSha}^{tree}`);
    expect(await fastForward(worktree, branch, later)).toBe(true);
    expect(fleet.staged('ran')).toBe(ran);
  },
);

test('globs in copy bring the untracked files that match now, which stay out of commits', async () => {
  const listed =
    'test "$(find . -name ".env*" | sort | xargs)" = "./.env ./.env.example ./apps/web/.env.local"';
  const fleet = makeFleet({
    files: { '.env.example': 'A=\n', 'apps/web/index.js': '' },
    config: { copy: ['**/.env*', '!**/.env.production', 'certs/*.{pem,key}'], checks: [listed] },
  });
  fleet.repo.write({ '.env': 'A=1\n', '.env.production': '', 'node_modules/x/.env': '' });
  await fleet.init();
  fleet.repo.write({ 'apps/web/.env.local': 'B=2\n' });
  await fleet.add('a', `${listed} && build`);
  await fleet.add('b', 'git add -A; git commit -qm All; "$PANEFLEET" done');
  await fleet.ok('dispatch', 'a', 'b');
  await fleet.reaches('a', 'built');
  await expect.poll(() => fleet.ledger()).toContain('its commits hold the copy file .env,');
});

test.runIf(has('git-crypt'))(
  'an unlocked git-crypt repository is plain in every checkout, and encrypted in commits',
  async () => {
    const plain = 'grep -q hidden vault/one';
    const fleet = makeFleet({ config: { checks: [plain], reviewers: ['scripted'] } });
    execFileSync('git-crypt', ['init'], { cwd: fleet.repo.dir, stdio: 'pipe' });
    fleet.repo.commit({
      '.gitattributes': 'vault/** filter=git-crypt diff=git-crypt\n',
      'vault/one': 'hidden\n',
    });
    await merged(fleet, `${plain} && commit vault/two hidden && "$PANEFLEET" done`, `${plain} && ${PASS}`);
    expect(fleet.repo.git('cat-file', 'blob', 'test/integration:vault/two')).toMatch(/^\0GITCRYPT/);
  },
);

test.runIf(has('git-lfs'))('LFS files are whole in every checkout, and pointers in commits', async () => {
  const whole = 'grep -q large one.bin && touch one.bin && git diff --quiet';
  const fleet = makeFleet({
    config: {
      agents: { confined: { ...scripted(), sandbox: true } },
      builder: 'confined',
      checks: [whole],
      reviewers: ['confined'],
    },
  });
  fleet.repo.git('lfs', 'install', '--local');
  fleet.repo.commit({
    '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n',
    'one.bin': 'large\n',
  });
  await merged(
    fleet,
    `${whole} && commit two.bin larger && "$PANEFLEET" done`,
    `${whole} && grep -q larger two.bin && ${PASS}`,
  );
  expect(fleet.repo.git('cat-file', 'blob', 'test/integration:two.bin')).toContain('oid sha256:');
});

test('checkouts are written by the git variables of the shell that dispatched, not of the one that began the run', async () => {
  const filter = (smudge, clean) => ({
    ...{ GIT_CONFIG_COUNT: '2', GIT_CONFIG_KEY_0: 'filter.case.smudge', GIT_CONFIG_VALUE_0: smudge },
    ...{ GIT_CONFIG_KEY_1: 'filter.case.clean', GIT_CONFIG_VALUE_1: clean },
  });
  const fleet = makeFleet({
    files: { '.gitattributes': 'word filter=case\n', word: 'quiet\n' },
    config: { checks: ['grep QUIET word'] },
  });
  await fleet.ok('init', '--run', 'test', { env: filter('rev', 'rev') });
  await fleet.add('a', 'grep QUIET word && build');
  await fleet.ok('dispatch', 'a', { env: filter('tr a-z A-Z', 'tr A-Z a-z') });
  await fleet.reaches('a', 'built');
});
