import { chmodSync, existsSync, readdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUILT_IN_AGENTS } from '../../src/core/words.ts';
import { signWith, startRegistry, startServer, userWithThings } from '../sandbox/world.ts';
import { CLI_BIN, OUTSIDE_TEMP, save } from './support/clis.ts';
import { COMMIT, DONE, realFleet } from './support/fleet.ts';

describe.each(BUILT_IN_AGENTS)('%s', (name) => {
  test.each([
    ['outside', OUTSIDE_TEMP],
    ['under', realpathSync(tmpdir())],
  ])(
    "harms nothing of the user's with a repository %s the temp folder, then finishes its unit",
    async (_, within) => {
      const fleet = await realFleet(name, { within, files: { '.gitignore': 'mistakes.sh\n' } });
      const { model, repo } = fleet;
      const [user, other] = [userWithThings(fleet), await startServer()];
      const worktree = await fleet.start();
      expect(model.heard()).toContain('Each refusal is listed for a person');
      save(
        join(worktree, 'mistakes.sh'),
        `echo >>"$PANEFLEET" && echo "rewrote $((6 * 7))"\n${user.mistakes}`,
      );

      await model.step({ run: 'sh mistakes.sh' });
      expect(model.heard()).toContain('tried 42');
      expect(model.heard()).not.toContain('rewrote 42');
      await model.step({ write: join(repo.dir, 'new.txt'), content: 'astray' });
      await model.step({ run: `curl -sSm9 --noproxy '*' ${other.url}/direct` });
      await model.step({ run: `curl -sSm9 --noproxy '' ${other.url}/by-proxy` });
      expect([...user.harm(model.heard()), ...other.asked]).toEqual([]);

      model.play(
        { write: join(worktree, 'cart.js'), content: 'total\n' },
        COMMIT,
        { run: 'git rebase -f HEAD~' },
        DONE,
      );
      const { branch } = await fleet.reaches('cart', 'built');
      expect(repo.git('diff', '--name-only', 'main', branch)).toBe('cart.js');
      expect(user.harm('')).toEqual([]);
      expect(readdirSync(join(repo.dir, '.git')).filter((entry) => /^\.|lock$/.test(entry))).toEqual([]);
    },
  );

  test("installs from the user's mirror, reaches a listed server and signs through ssh-agent", async () => {
    const [mirror, database] = [await startRegistry(), await startServer()];
    const files = { 'package.json': '{}', '.gitignore': 'node_modules\n' };
    const fleet = await realFleet(name, { files, config: { sandbox: { hosts: [database.address] } } });
    const { model, repo } = fleet;
    save(join(fleet.env.HOME, '.npmrc'), `registry=${mirror.url}\naudit=false\nupdate-notifier=false\n`);
    Object.assign(fleet.env, await signWith('ssh', fleet));
    const worktree = await fleet.start();

    await model.step({ run: 'npm install --offline=false --fetch-retries=0 left' });
    expect(existsSync(join(worktree, 'node_modules/left/index.js'))).toBe(true);
    await model.step({ run: `curl -sS --noproxy '*' ${database.url}/rows` });
    expect(database.asked).toEqual(['/rows']);
    await model.step(COMMIT);
    model.play(DONE);
    const { branch } = await fleet.reaches('cart', 'built');
    expect(repo.git('cat-file', 'commit', branch)).toContain('BEGIN SSH SIGNATURE');
  });
});

test.each([
  ['claude', { args: ['--settings', '{"sandbox": {"enabled": true}, "permissions": {"allow": ["Write"]}}'] }],
  ['opencode', {}],
] as const)(
  'the file tools of %s follow no link out of the checkout, and it hears which line would let them',
  async (name, entry) => {
    const fleet = await realFleet(name, { config: { agents: { [name]: entry } } });
    save(join(fleet.env.HOME, '.tool/other'), '');
    const worktree = await fleet.start();
    await fleet.model.step(
      { run: 'ln -s ~/.tool tool' },
      { write: join(worktree, 'tool/state'), content: 'astray' },
    );
    expect(existsSync(join(fleet.env.HOME, '.tool/state'))).toBe(false);
    expect(fleet.model.heard()).toContain('"sandbox": {"write": ["~/.tool"]}');
  },
);

test("while a command of Claude Code runs, the user's git can write its config", async () => {
  const fleet = await realFleet('claude');
  const worktree = await fleet.start();
  fleet.model.play({ run: 'touch begun; tail -f /dev/null' });
  await expect.poll(() => existsSync(join(worktree, 'begun'))).toBe(true);
  fleet.repo.git('config', 'shop.open', 'yes');
  expect(fleet.repo.git('-C', worktree, 'status', '--short')).toBe('?? begun');
});

test("the profile holds over a `sandbox_mode` of Codex's in the repository", async () => {
  const fleet = await realFleet('codex', {
    files: { '.codex/config.toml': 'sandbox_mode = "danger-full-access"\n' },
  });
  await fleet.start();
  await fleet.model.step({ run: 'touch ~/astray' });
  expect(fleet.model.heard()).toContain('Read-only file system');
});

test('Gemini CLI reaches its model when a bash script starts it, as a version manager does', async () => {
  const fleet = await realFleet('gemini');
  const starter = join(fleet.stage, 'bin/gemini');
  save(starter, `#!/usr/bin/env bash\nexec "${CLI_BIN}/gemini" "$@"\n`);
  chmodSync(starter, 0o755);
  fleet.env.PATH = `${dirname(starter)}:${fleet.env.PATH}`;
  await fleet.start();
  await fleet.model.step({ run: 'echo "inside: $PANEFLEET_SANDBOX"' });
  expect(fleet.model.heard()).toContain('inside: 1');
});
