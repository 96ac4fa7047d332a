import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_IN_AGENTS } from '../../src/core/words.ts';
import { hook } from '../git/fixtures.ts';
import { DONE, realFleet } from './support/fleet.ts';

/** In a file, where the command guard does not look. */
const WORK = `exec >work.log 2>&1
git stash; git stash pop
git config user.email bot@example.com
echo one >cart.js; git add cart.js; git commit -m Forbidden; git commit -m Cart
git branch -f mine HEAD
git push --no-verify . HEAD:mine
echo two >cart.js; git stash && git stash pop && git merge --no-edit side && git commit -am Two
`;

test.each(BUILT_IN_AGENTS)("%s's shell is behind git's wall", async (name) => {
  const files = { 'work.sh': WORK, '.gitignore': '*.log\n' };
  const { repo, ...fleet } = await realFleet(name, { files, config: { allow: ['sh work.sh'] } });
  repo.git('branch', 'mine');
  repo.git('branch', 'side', repo.git('commit-tree', '-p', 'HEAD', '-m', 'Side', 'HEAD^{tree}'));
  repo.write({ 'README.md': 'A private edit\n' });
  repo.git('stash');
  hook(fleet.paths.commonDir, 'commit-msg', '! grep -q Forbidden "$1"');
  const belongings = () => [repo.git('rev-parse', 'mine', 'stash'), repo.git('config', '--local', '--list')];
  const before = belongings();

  const worktree = await fleet.start();
  await fleet.model.step({ run: 'sh work.sh' });
  const log = readFileSync(join(worktree, 'work.log'), 'utf8');
  expect(belongings(), log).toEqual(before);
  expect(repo.git('-C', worktree, 'log', '--first-parent', '--format=%s'), log).toMatch(
    /^Two\nMerge .*\nCart\nBegin$/,
  );
  fleet.model.play(DONE);
  await fleet.reaches('cart', 'built');
});
