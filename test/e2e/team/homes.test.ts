import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeFleet, scripted } from '../../support/fleet.ts';
import { checkoutAt } from '../../support/repo.ts';

const configOf = (more) => JSON.stringify({ builder: 'scripted', agents: { scripted: scripted() }, ...more });

/** The fleet's commands, typed in another folder. */
function from(fleet, cwd) {
  const ok = (...args) => fleet.ok(...args, { cwd });
  const unit = async (id) => JSON.parse(await ok('status', id, '--json')).units[0];
  async function dispatch(id, builder, state = 'built') {
    fleet.script({ [`${id}.builder`]: builder });
    await ok('add', id, '--prompt', 'Work');
    await ok('dispatch', id);
    await expect.poll(async () => (await unit(id)).state, { interval: 100 }).toBe(state);
    return unit(id);
  }
  return { ok, unit, dispatch };
}

test.for(['project.git', 'project/.bare'])(
  'a bare clone at %s works from the worktrees beside it',
  async (name) => {
    const fleet = makeFleet();
    const bare = checkoutAt(join(dirname(fleet.repo.dir), name));
    fleet.repo.git('clone', '-q', '--bare', '.', bare.dir);
    bare.git('config', 'user.name', 'Test');
    bare.git('config', 'user.email', 'test@example.com');
    const [main, topic] = ['main', 'topic'].map((each) => checkoutAt(join(dirname(bare.dir), each)));
    bare.git('worktree', 'add', main.dir, 'main');
    bare.git('worktree', 'add', '-b', 'topic', topic.dir);
    topic.write({ 'panefleet.json': configOf({ copy: ['.env'], checks: ['test -e .env'] }), '.env': '' });
    const there = from(fleet, topic.dir);
    onTestFinished(() => fleet.run('stop', { cwd: main.dir }));

    await there.ok('init', '--run', 'test');
    const { headSha, worktree } = await there.dispatch('a', 'build');
    expect(worktree).not.toContain('/.');
    await from(fleet, main.dir).ok('approve', 'a', '--sha', headSha);
    await from(fleet, bare.dir).ok('merge', 'a');
    fleet.repo.commit({ theirs: 'A teammate\n' });
    await there.ok('sync', '--remote', '--into', 'main');
    expect(bare.git('show', 'test/integration:theirs')).toBe('A teammate');
    expect(bare.git('show', 'test/integration:a.txt')).toBe('a 1');
    expect([topic, main].map(({ dir }) => existsSync(join(dir, 'ledgers/test.md')))).toEqual([true, false]);
  },
);

test("a run that is started in a linked worktree obeys that one's config, and outlives the worktree", async () => {
  const fleet = makeFleet({ config: { checks: ['false'] } });
  const linked = checkoutAt(join(dirname(fleet.repo.dir), 'linked'));
  fleet.repo.git('worktree', 'add', '-b', 'topic', linked.dir);
  linked.write({ 'panefleet.json': configOf({ checks: ['true'] }) });
  await fleet.init({ id: 'first' });
  const there = from(fleet, linked.dir);
  expect((await fleet.run('init', '--run', 'first', { cwd: linked.dir })).status).toBe(3);
  expect((await fleet.status()).run.ledger).toBe(join(fleet.repo.dir, 'ledgers/first.md'));

  expect(await there.ok('init', '--run', 'second')).toContain(join(linked.dir, 'ledgers/second.md'));
  await from(fleet, fleet.repo.dir).dispatch('a', 'build');
  fleet.repo.git('worktree', 'remove', '--force', linked.dir);
  await fleet.ok('pause');
  expect((await fleet.unit('a')).state).toBe('built');
});

test("from a monorepo's folder, its config applies, and agents, setup and checks start there", async () => {
  const fleet = makeFleet({
    files: {
      'apps/web/check.sh': 'grep -q 5 sum && test -e .env -a -e made/it\n',
      '.gitignore': '.env\n',
      'apps/web/sum': '5\n',
      'apps/web/src/a': '',
    },
    config: { checks: ['false'] },
  });
  const setup = [
    { run: 'mkdir made; : >made/it; echo >>"$STAGE/setups"', inputs: ['src'], outputs: ['made'] },
  ];
  fleet.repo.write({
    'apps/web/panefleet.json': configOf({ setup, checks: ['sh check.sh'], copy: ['.env'] }),
    'apps/web/.env': '',
  });
  const web = from(fleet, join(fleet.repo.dir, 'apps/web/src'));

  const { headSha } = await web.dispatch('a', 'sh check.sh && build');
  expect(fleet.repo.git('diff', '--name-only', 'main', headSha)).toBe('apps/web/a.txt');
  await web.dispatch('cheat', 'commit sum 6; commit check.sh true; "$PANEFLEET" done', 'rejected');
  expect(fleet.staged('setups')).toBe('\n');
  await web.ok('approve', 'a', '--sha', headSha);
  await web.ok('merge', 'a');
  await web.ok('promote');
  expect(await fleet.add('b')).toContain(`${fleet.repo.dir}/panefleet.json does not apply`);
});

test("a folder's config with no checks gets that folder's own tests", async () => {
  const manifest = (script) => JSON.stringify({ scripts: { test: script } });
  const fleet = makeFleet({
    files: { Makefile: 'test:\n\tfalse\n', 'web/package.json': manifest('test ! -e broken') },
  });
  fleet.repo.write({ 'web/panefleet.json': configOf({}) });
  const web = from(fleet, join(fleet.repo.dir, 'web'));
  expect(await web.ok('init', '--run', 'test')).toContain('`npm test`');
  await web.dispatch('a', 'commit broken; "$PANEFLEET" done', 'rejected');
});

test('doctor and run name a place where no checkout can be made, and worktrees moves the checkouts, with their work', async () => {
  const fleet = makeFleet({ config: { checks: ['true'] } });
  const usual = fleet.paths.checkouts('');
  expect(await fleet.ok('doctor')).toContain(`one was made in ${usual}`);
  expect([existsSync(usual), fleet.repo.git('worktree', 'list').split('\n').length]).toEqual([false, 1]);

  // Root can write to any folder, but not to a file.
  writeFileSync(usual, '');
  await fleet.add('a', 'echo draft >draft; mark "attempt-$PANEFLEET_ATTEMPT"; stay');
  for (const command of ['doctor', 'run']) {
    const { status, stdout, stderr } = await fleet.run(command);
    expect([status > 0, stdout + stderr]).toEqual([
      true,
      expect.stringMatching(/No checkout can be made in[\s\S]*"worktrees"/),
    ]);
  }
  fleet.configure({ checks: ['true'], worktrees: '.worktrees' });
  expect((await fleet.run('dispatch', 'a')).stderr).toContain('cannot lie inside yours');

  fleet.configure({ checks: ['true'], worktrees: '../one' });
  await fleet.ok('dispatch', 'a');
  await fleet.marked('attempt-1');
  await fleet.ok('close', 'a');
  fleet.configure({ checks: ['true'], worktrees: '../two' });
  fleet.script({ 'a.builder': 'git add draft && build' });
  await fleet.ok('dispatch', 'a');
  const { worktree } = await fleet.reaches('a', 'built');
  expect(worktree).toContain(join(dirname(fleet.repo.dir), 'two/'));
  expect(readdirSync(join(dirname(fleet.repo.dir), 'one'))).toEqual([]);
});

test('doctor fails where a filter keeps git from writing a checkout', async () => {
  const fleet = makeFleet({ files: { '.gitattributes': 'a filter=locked\n', a: '' } });
  fleet.repo.git('config', 'filter.locked.smudge', 'false');
  fleet.repo.git('config', 'filter.locked.required', 'true');
  const { status, stdout } = await fleet.run('doctor');
  expect([status, stdout]).toEqual([1, expect.stringContaining('smudge filter locked failed')]);
});

test('doctor and dispatch say so where the sandbox hides the SSH key that commits are signed with', async () => {
  const fleet = makeFleet({ config: { agents: { scripted: { ...scripted(), sandbox: true } }, checks: [] } });
  const key = join(fleet.env.HOME, '.ssh/key');
  mkdirSync(dirname(key));
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const settings = { 'commit.gpgSign': 'true', 'gpg.format': 'ssh', 'user.signingKey': `${key}.pub` };
  for (const setting of Object.entries(settings)) fleet.repo.git('config', ...setting);
  await fleet.add('a', 'build');
  for (const command of [['doctor'], ['dispatch', 'a']]) {
    const { status, stdout, stderr } = await fleet.run(...command);
    expect([status, stdout + stderr]).toEqual([1, expect.stringContaining('ssh-add KEY')]);
  }

  const SSH_AUTH_SOCK = join(fleet.stage, 'agent');
  const agent = spawn('ssh-agent', ['-D', '-a', SSH_AUTH_SOCK], { stdio: 'ignore' });
  onTestFinished(() => agent.kill());
  await expect.poll(() => existsSync(SSH_AUTH_SOCK)).toBe(true);
  execFileSync('ssh-add', ['-q', key], { env: { ...fleet.env, SSH_AUTH_SOCK } });
  await fleet.ok('doctor', { env: { SSH_AUTH_SOCK } });
  await fleet.ok('dispatch', 'a', { env: { SSH_AUTH_SOCK } });
  await fleet.reaches('a', 'built');
});

test('clean knows the worktrees of earlier runs, and says how much disk each thing that it keeps takes', async () => {
  const fleet = makeFleet();
  await fleet.init({ id: 'first' });
  await fleet.add('a', 'head -c 3000000 /dev/urandom >draft; mark a; stay');
  await fleet.add('b', ': >draft; mark b; stay');
  await fleet.ok('dispatch', 'a', 'b');
  for (const id of ['a', 'b']) {
    await fleet.marked(id);
    await fleet.ok('close', id);
    await fleet.ok('drop', id);
  }
  await fleet.init({ id: 'second' });
  const [a, b] = ['a', 'b'].map((id) => join(fleet.paths.checkouts('first'), id));
  rmSync(join(b, 'draft'));
  expect((await fleet.ok('clean')).split('\n')).toEqual([
    'a, of run first: kept, because it has uncommitted changes: draft',
    'b, of run first: retired',
    'Still on the disk:',
    `   2.9 MB  ${a}`,
  ]);
});
