import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hooksPathIn } from '../../src/git/hook-settings.ts';
import { scratch } from '../support/repo.ts';
import { project } from './fixtures.ts';

const WAYS = {
  'set nowhere': [() => {}, null],
  'set in the repository': [(user) => user.git('config', 'core.hooksPath', '.husky/_'), '.husky/_'],
  'set under the home folder': [(user) => user.git('config', 'core.hooksPath', '~/hooks'), 'HOME/hooks'],
  'set for its branch alone': [
    (user) => {
      user.write({ '.git/more': '[core]\nhooksPath = of-branch\n' });
      user.git('config', 'includeIf.onbranch:panefleet/**.path', join(user.dir, '.git/more'));
    },
    'of-branch',
  ],
  'set for that worktree alone': [
    (user, one) => {
      user.git('config', 'extensions.worktreeConfig', 'true');
      one.git('config', '--worktree', 'core.hooksPath', 'of-worktree');
    },
    'of-worktree',
  ],
};

test.for(Object.keys(WAYS))("a checkout's folder of hooks is the one that git would use: %s", async (way) => {
  const { user, repo, unit } = project();
  const [one, env] = [await unit('one'), { ...process.env, HOME: scratch() }];
  const [set, expected] = WAYS[way];
  expect(await hooksPathIn(repo, one.path, env)).toBeNull();
  set(user, one);
  expect(await hooksPathIn(repo, one.path, env)).toBe(expected?.replace('HOME', env.HOME) ?? null);
});
