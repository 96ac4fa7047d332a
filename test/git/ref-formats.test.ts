import { existsSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { landMerge } from '../../src/git/land.ts';
import { ensureWorktree } from '../../src/git/worktree.ts';
import { BASE, beforeEachGit, hook, migrateToReftable, project } from './fixtures.ts';

async function building(format, skip) {
  const setting = project();
  if (format === 'a reftable') migrateToReftable(setting.user, skip);
  const one = await setting.unit('one');
  return { ...setting, one, head: one.commit({ 'b.txt': 'committed\n' }) };
}

/** Runs a git command that is killed while it holds its locks on the refs. */
function killedInUpdate({ commonDir }, command) {
  hook(commonDir, 'reference-transaction', 'test "$1" != prepared || kill -9 $PPID');
  expect(command).toThrow();
  rmSync(join(commonDir, 'hooks', 'reference-transaction'));
}

const lockOnBase = (format) =>
  format === 'a reftable' ? 'reftable/tables.list.lock' : `refs/heads/${BASE}.lock`;

describe.for(['loose refs', 'a reftable'])('with %s', (format) => {
  test('a respawn can commit after the last builder was killed in a commit', async ({ skip }) => {
    const { repo, one, head } = await building(format, skip);
    killedInUpdate(repo, () => one.commit({ 'c.txt': '' }));
    await ensureWorktree(repo, one.again);
    expect(one.commit({ 'd.txt': '' })).not.toBe(head);
  });

  test("the lock of a person's killed git is named and left", async ({ skip }) => {
    const { user, repo, start, head } = await building(format, skip);
    killedInUpdate(repo, () => user.git('update-ref', `refs/heads/${BASE}`, head));
    const lock = join(repo.commonDir, lockOnBase(format));
    const land = () => landMerge(repo, { base: BASE, baseSha: start, commit: head });

    await expect(land()).rejects.toThrow(`${lock} is in the way`);
    rmSync(lock);
    expect(await land()).toEqual({ kind: 'landed' });
  });

  test("a merge waits out another git's brief hold on the refs", async ({ skip }) => {
    const { repo, start, head } = await building(format, skip);
    const lock = join(repo.commonDir, lockOnBase(format));
    beforeEachGit(
      `case "$*" in *update-ref*) cd "$2/.."; : >.git/${lockOnBase(format)}; (sleep 0.4; rm .git/${lockOnBase(format)}) & ;; esac`,
    );
    expect(await landMerge(repo, { base: BASE, baseSha: start, commit: head })).toEqual({ kind: 'landed' });
    expect(existsSync(lock)).toBe(false);
  });

  test.for(['at once', 'after a crash midway'])(
    'a deleted worktree and branch come back with their commit, %s',
    async (when, { skip }) => {
      const { user, repo, one, head } = await building(format, skip);
      rmSync(one.path, { recursive: true });
      user.git('update-ref', '-d', `refs/heads/${one.branch}`);
      if (when !== 'at once') {
        beforeEachGit(
          `case "$*" in *update-ref*${head}*) mkdir "$here/done" 2>/dev/null && kill -9 $$;; esac`,
        );
        await expect(ensureWorktree(repo, one.again)).rejects.toThrow('SIGKILL');
      }

      await ensureWorktree(repo, one.again);
      expect([one.git('rev-parse', 'HEAD'), one.git('status', '--porcelain')]).toEqual([head, '']);
    },
  );
});

test("a reftable's lock that is older than the killed builder's is not taken for the builder's", async ({
  skip,
}) => {
  const { repo, one } = await building('a reftable', skip);
  const [shared, own] = [repo.commonDir, one.gitDir].map((dir) => join(dir, 'reftable/tables.list.lock'));
  for (const lock of [shared, own]) writeFileSync(lock, '');
  utimesSync(shared, 1000, 1000);
  utimesSync(own, 1000.05, 1000.05);

  await expect(ensureWorktree(repo, one.again)).rejects.toThrow(`${shared} is in the way`);
  expect(existsSync(shared)).toBe(true);
});
