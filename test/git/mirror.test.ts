import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keepUnlessOn, mirrorBranch, noteSeen } from '../../src/git/mirror.ts';
import { makeRepo } from '../support/repo.ts';

async function mirrored() {
  const { dir, git } = makeRepo();
  const after = (parent, message) => git('commit-tree', '-p', parent, '-m', message, 'HEAD^{tree}');
  const start = git('rev-parse', 'HEAD');
  git('branch', 'unit', start);
  await noteSeen(dir, 'unit', start);
  const move = (tip, mayMove = () => true) =>
    mirrorBranch(
      { root: dir, commonDir: join(dir, '.git') },
      { branch: 'unit', tip },
      { keepAs: () => 'refs/kept', mayMove },
    );
  return { dir, git, after, start, move, here: () => git('rev-parse', 'unit') };
}

test('a branch follows its host through an amended commit, and not past the fence', async () => {
  const { after, start, move, here } = await mirrored();
  const [first, amended, late] = ['First', 'Amended', 'Late'].map((message) => after(start, message));
  expect([await move(first), await move(amended), await move(late, () => false)]).toEqual([null, null, null]);
  expect(here()).toBe(amended);
});

test("a person's commit stays while the host stands still, and is kept under a ref once that moves", async () => {
  const { git, after, start, move, here } = await mirrored();
  const [mine, theirs] = ['Mine', 'Theirs'].map((message) => after(start, message));
  git('branch', '-f', 'unit', mine);
  await move(start);
  expect(here()).toBe(mine);
  expect(await move(theirs)).toBe('refs/kept');
  expect([here(), git('rev-parse', 'refs/kept')]).toEqual([theirs, mine]);
});

test('a branch is not moved under a checkout', async () => {
  const { git, after, start, move, here } = await mirrored();
  git('switch', '-q', 'unit');
  await expect(move(after(start, 'Theirs'))).rejects.toThrow('unit is checked out at');
  expect(here()).toBe(start);
});

test('only what a branch lacks is saved, and a second try still names it', async () => {
  const { dir, after, start } = await mirrored();
  const keep = (sha) => keepUnlessOn(dir, { branch: 'unit', sha, ref: 'refs/saved' });
  expect([await keep(start), await keep(after(start, 'More')), await keep(null)]).toEqual([
    null,
    'refs/saved',
    'refs/saved',
  ]);
});
