import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { negativeControl } from '../../src/git/control.ts';
import { landMerge } from '../../src/git/land.ts';
import { commitTree, makeMerge } from '../../src/git/merge.ts';
import { promote } from '../../src/git/promote.ts';
import { findRepository } from '../../src/git/repository.ts';
import { retireWorktree } from '../../src/git/retire.ts';
import { openThrowaway, removeThrowaway } from '../../src/git/throwaway.ts';
import { ensureWorktree } from '../../src/git/worktree.ts';
import { scratch } from '../support/repo.ts';
import { BASE, beforeEachGit, hook, personAt, project } from './fixtures.ts';

describe('git worktree prune', () => {
  test('in a loop breaks no checkout', async () => {
    const { user, repo, start, pathOf, unit } = project();
    const loop = spawn('sh', ['-c', 'while :; do git worktree prune; done'], {
      cwd: user.dir,
      stdio: 'ignore',
    });
    onTestFinished(() => loop.kill() && once(loop, 'exit'));
    for (let n = 0; n < 40; n++) {
      const { path } = await openThrowaway(repo, { path: pathOf('check'), sha: start });
      expect(personAt(path).git('rev-parse', 'HEAD')).toBe(start);
      await removeThrowaway(repo, path);
    }
    expect((await unit('one')).read('a.txt')).toBe('one\n');
  });

  test.for(['that is new', 'that was made with no lock and used since'])(
    'after the folder was moved spares a worktree %s',
    async (kind) => {
      const { user, repo, unit } = project();
      const one = await unit('one');
      if (kind !== 'that is new') {
        rmSync(join(one.gitDir, 'locked'), { force: true });
        await ensureWorktree(repo, one.again);
      }
      one.write({ 'staged.txt': '' });
      one.git('add', '.');
      const root = join(scratch(), basename(user.dir));
      renameSync(user.dir, root);
      renameSync(`${user.dir}.panefleet`, `${root}.panefleet`);

      personAt(root).git('worktree', 'prune');

      const path = join(`${root}.panefleet`, 'run', 'one');
      await ensureWorktree(await findRepository(root), { ...one.again, path });
      expect(personAt(path).git('status', '--porcelain')).toBe('A  staged.txt');
    },
  );

  test("the lock says how to be rid of the worktree, and a person's own outlasts a respawn", async () => {
    const { user, repo, unit } = project();
    const one = await unit('one');
    expect(() => user.git('worktree', 'remove', one.path)).toThrow('panefleet clean');

    user.git('worktree', 'unlock', one.path);
    user.git('worktree', 'lock', '--reason', 'panefleet must leave this', one.path);
    await ensureWorktree(repo, one.again);
    expect((await retireWorktree(repo, { ...one, safe: [one.sha] })).why).toContain('it is locked');
  });
});

describe('git prune', () => {
  async function diverged() {
    const setting = project({ 'a.txt': '1\n2\n3\n4\n5\n' });
    const { user, repo } = setting;
    const sha = (await setting.unit('one')).commit({ 'a.txt': 'one\n2\n3\n4\n5\n', 'a.test.js': '' });
    const baseSha = user.commit({ 'a.txt': '1\n2\n3\n4\nfive\n' });
    user.git('branch', '--force', BASE);
    const merge = (more) => makeMerge(repo, { baseSha, sha, message: 'Merge', keepAs: 'merge', ...more });
    const land = (commit) => landMerge(repo, { base: BASE, baseSha, commit });
    return { ...setting, sha, baseSha, merge, land };
  }

  const pruneOnceBefore = (command) =>
    beforeEachGit(`case "$*" in *${command}*) mkdir "$here/done" 2>/dev/null && "$git" -C "$2" prune;; esac`);

  test.for(['commit-tree', 'update-ref', 'for-each-ref'])(
    'just before %s loses no merge',
    async (command) => {
      const { user, merge, land } = await diverged();
      pruneOnceBefore(command);
      const { commit } = await merge();
      expect(await land(commit)).toEqual({ kind: 'landed' });
      expect(user.git('show', `${BASE}:a.txt`)).toBe('one\n2\n3\n4\nfive');
    },
  );

  test('a name has one ref, which no hook is asked about', async () => {
    const { user, repo, merge } = await diverged();
    hook(repo.commonDir, 'reference-transaction', 'exit 1');
    await merge();
    const { commit } = await merge({ message: 'Another' });
    expect(user.git('for-each-ref', 'refs/panefleet')).toBe(`${commit} commit\trefs/panefleet/merge`);
  });

  test('a merge that has lost a file to a prune which was under way does not land', async () => {
    const { user, repo, baseSha, merge, land } = await diverged();
    const { commit } = await merge();
    const blob = user.git('rev-parse', `${commit}:a.txt`);
    rmSync(join(repo.commonDir, 'objects', blob.slice(0, 2), blob.slice(2)));

    await expect(land(commit)).rejects.toThrow('git prune');
    expect(user.git('rev-parse', BASE)).toBe(baseSha);
    expect(await land((await merge()).commit)).toEqual({ kind: 'landed' });
  });

  test('loses no promotion', async () => {
    const { repo, sha } = await diverged();
    pruneOnceBefore('--ff-only');
    expect(
      (
        await promote(repo, {
          sha,
          into: 'main',
          record: (tree, from) =>
            commitTree(repo.root, tree, [from, sha], { message: 'Promote', keepAs: 'promote' }),
        })
      ).kind,
    ).toBe('promoted');
  });

  test.for(['commit-tree', 'worktree'])('just before %s loses no negative control', async (command) => {
    const { repo, start, sha, pathOf } = await diverged();
    pruneOnceBefore(command);
    const control = await negativeControl(repo, { head: sha, standsOn: start, commits: [] }, ['*.test.js']);
    const { path } = await openThrowaway(repo, { path: pathOf('control'), sha: control.sha });
    expect(personAt(path).git('ls-files')).toBe('a.test.js\na.txt');
  });
});
