import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { landMerge } from '../../src/git/land.ts';
import { commitTree, makeMerge } from '../../src/git/merge.ts';
import { promote } from '../../src/git/promote.ts';
import { BASE, beforeEachGit, belongings, hook, project } from './fixtures.ts';

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\n';
const REFUSE = 'test "$1" != prepared || { echo "Frozen until Monday" >&2; exit 1; }';

/** Git before 2.38 answers `merge-tree --write-tree` with its usage. */
const withoutMergeTree = () => beforeEachGit('case "$*" in *merge-tree*) exit 129;; esac');

describe.for(['in memory', 'on disk'])('a merge made %s', (way) => {
  async function diverged(mine) {
    if (way === 'on disk') withoutMergeTree();
    const setting = project({ 'a.txt': LINES, 'é b.txt': 'b\n' });
    const sha = (await setting.unit('one')).commit(mine);
    setting.user.git('mv', 'a.txt', 'moved.txt');
    return { ...setting, sha, baseSha: setting.user.commit({ 'é b.txt': 'theirs\n' }) };
  }

  test('has both parents, follows renames and touches nothing', async () => {
    const { user, repo, sha, baseSha } = await diverged({ 'a.txt': `${LINES}seven\n` });
    const before = [belongings(user), user.git('for-each-ref'), user.git('worktree', 'list')];
    const { commit } = await makeMerge(repo, { baseSha, sha, message: '--amend\n\n# é' });
    expect(user.git('cat-file', 'commit', commit)).toMatch(
      new RegExp(`parent ${baseSha}\nparent ${sha}\n.*\n\n--amend\n\n# é$`, 's'),
    );
    expect(user.git('show', `${commit}:moved.txt`)).toContain('seven');
    expect([belongings(user), user.git('for-each-ref'), user.git('worktree', 'list')]).toEqual(before);
    expect(await makeMerge(repo, { baseSha: commit, sha, message: 'Again' })).toEqual({ kind: 'contained' });
  });

  test('names the files that conflict', async () => {
    const { repo, sha, baseSha } = await diverged({ 'é b.txt': 'mine\n' });
    expect(await makeMerge(repo, { baseSha, sha, message: 'Merge' })).toEqual({
      kind: 'conflict',
      files: ['é b.txt'],
    });
  });
});

describe('landing', () => {
  async function ready() {
    const setting = project();
    const { user, repo, start } = setting;
    const one = await setting.unit('one');
    const sha = one.commit({ 'b.txt': '' });
    const { commit } = await makeMerge(repo, { baseSha: start, sha, message: 'Merge one' });
    const land = (more = {}) =>
      landMerge(repo, {
        base: BASE,
        baseSha: start,
        commit,
        sources: [{ branch: one.branch, sha }],
        ...more,
      });
    return { ...setting, one, sha, commit, land, base: () => user.git('rev-parse', BASE) };
  }

  test('moves BASE once, and says so again whatever has moved since', async () => {
    const { user, one, commit, land, base } = await ready();
    expect([await land(), base()]).toEqual([{ kind: 'landed' }, commit]);
    one.git('merge', BASE);
    const later = one.commit({ 'c.txt': '' });
    user.git('branch', '--force', BASE, later);
    expect([await land(), base()]).toEqual([{ kind: 'landed' }, later]);
  });

  test('stops when BASE has moved', async () => {
    const { user, land, base } = await ready();
    const head = user.commit({ 'c.txt': '' });
    user.git('branch', '--force', BASE);
    expect([await land(), base()]).toEqual([{ kind: 'base-moved', head }, head]);
  });

  test('stops when the branch has moved past the reviewed commit', async () => {
    const { one, start, land, base } = await ready();
    const head = one.commit({ 'c.txt': '' });
    expect([await land(), base()]).toMatchObject([
      { kind: 'branch-moved', source: { branch: one.branch }, head },
      start,
    ]);
  });

  test.for([BASE, 'panefleet/run/one'])('stops when %s moves at the last instant', async (branch) => {
    const { user, commit, land, base } = await ready();
    const head = user.commit({ 'c.txt': '' });
    beforeEachGit(`case "$*" in *update-ref*) "$git" -C "$2" update-ref refs/heads/${branch} ${head};; esac`);
    expect(await land()).toMatchObject({ kind: branch === BASE ? 'base-moved' : 'branch-moved', head });
    expect(base()).not.toBe(commit);
  });

  test('waits while BASE is checked out', async () => {
    const { user, start, land, base } = await ready();
    user.git('switch', BASE);
    expect([await land(), base()]).toEqual([{ kind: 'checked-out', path: user.dir }, start]);
  });

  test("passes on a hook's refusal", async () => {
    const { repo, start, land, base } = await ready();
    hook(repo.commonDir, 'reference-transaction', REFUSE);
    expect(await land()).toEqual({
      kind: 'refused',
      message: expect.stringContaining('Frozen until Monday'),
    });
    expect(base()).toBe(start);
  });

  test('names a stale lock, and goes on once it is gone', async () => {
    const { repo, land } = await ready();
    const lock = join(repo.commonDir, 'refs/heads', `${BASE}.lock`);
    writeFileSync(lock, '');
    await expect(land()).rejects.toThrow(`${BASE}.lock is in the way`);
    rmSync(lock);
    expect(await land()).toEqual({ kind: 'landed' });
  });

  test('never moves BASE backwards, or to a commit without the reviewed one', async () => {
    const { user, start, land, base } = await ready();
    const head = user.commit({ 'c.txt': '' });
    await expect(land({ commit: head })).rejects.toThrow('left as it is');
    expect(base()).toBe(start);
    user.git('branch', '--force', BASE);
    await expect(land({ baseSha: head, commit: start, source: undefined })).rejects.toThrow('left as it is');
    expect(base()).toBe(head);
  });
});

describe('promoting', () => {
  async function ready(files = { 'b.txt': 'new\n' }) {
    const setting = project();
    const sha = (await setting.unit('one')).commit(files);
    return {
      ...setting,
      sha,
      go: () =>
        promote(setting.repo, {
          sha,
          into: 'main',
          record: (tree, from) => commitTree(setting.repo.root, tree, [from, sha], { message: 'Promote' }),
        }),
    };
  }

  test('goes through a clean checkout, ledgers and an untracked config aside', async () => {
    const { user, sha, go } = await ready();
    user.git('config', 'branch.main.mergeOptions', '--squash');
    user.commit({ 'ledgers/run.md': 'Committed once.\n' });
    user.write({ 'ledgers/run.md': 'And still growing.\n', 'panefleet.json': '{}' });
    expect(await go()).toEqual({
      kind: 'promoted',
      commit: user.git('rev-parse', 'main'),
      checkout: user.dir,
    });
    expect([user.git('rev-parse', 'main^2'), user.read('b.txt')]).toEqual([sha, 'new\n']);
    expect(user.read('ledgers/run.md')).toBe('And still growing.\n');
    expect(await go()).toEqual({ kind: 'contained' });
  });

  test('goes past untracked files that it does not touch', async () => {
    const { user, sha, go } = await ready({ 'docs/b.txt': 'new\n' });
    user.write({ 'notes.txt': 'mine\n', 'docs/draft.txt': 'mine\n' });
    expect(await go()).toEqual({ kind: 'promoted', commit: sha, checkout: user.dir });
    expect(['notes.txt', 'docs/draft.txt', 'docs/b.txt'].map((file) => user.read(file))).toEqual([
      'mine\n',
      'mine\n',
      'new\n',
    ]);
  });

  test('moves only the ref when the branch is checked out nowhere', async () => {
    const { user, sha, go } = await ready();
    user.git('switch', '-c', 'feature');
    user.write({ 'a.txt': 'edited\n' });
    const before = belongings(user);
    expect(await go()).toEqual({ kind: 'promoted', commit: sha, checkout: null });
    expect([user.git('rev-parse', 'main'), belongings(user)]).toEqual([sha, before]);
  });

  const OBSTACLES = {
    'an untracked file that would be overwritten': [(user) => user.write({ 'b.txt': 'mine\n' }), 'b.txt'],
    'a staged file': [
      (user) => [user.write({ 'notes.txt': '' }), user.git('add', 'notes.txt')],
      'uncommitted changes: notes.txt',
    ],
    'an edit to a committed config': [
      (user) => [user.commit({ 'panefleet.json': '{}' }), user.write({ 'panefleet.json': '{ }' })],
      'uncommitted changes: panefleet.json',
    ],
    'an ignored file that would be overwritten': [
      (user) => user.write({ '.git/info/exclude': 'b.txt\n', 'b.txt': 'mine\n' }),
      'b.txt',
    ],
    'a hook': [
      (user) =>
        hook(join(user.dir, '.git'), 'reference-transaction', `grep -q refs/heads/main || exit 0\n${REFUSE}`),
      'Frozen',
    ],
  };

  test.for(Object.keys(OBSTACLES))('is blocked by %s, and changes nothing', async (name) => {
    const { user, go } = await ready();
    const [make, words] = OBSTACLES[name];
    make(user);
    const { head, status } = belongings(user);
    expect(await go()).toEqual({ kind: 'blocked', why: expect.stringContaining(words) });
    expect(belongings(user)).toMatchObject({ head, status });
  });

  test('leaves the checkout exactly as it was after a conflict', async () => {
    const { user, go } = await ready({ 'a.txt': 'theirs\n' });
    user.commit({ 'a.txt': 'mine\n' });
    const before = belongings(user);
    expect(await go()).toEqual({ kind: 'conflict', files: ['a.txt'] });
    expect(belongings(user)).toEqual(before);
  });
});
