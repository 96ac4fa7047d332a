import { expect, test } from 'vitest';
import { committedText, gitState } from '../../src/git/history.ts';
import { makeRepo } from '../support/repo.ts';

test('the state lists commits, files and dirt since a commit, whatever their names', async () => {
  const repo = makeRepo();
  const start = repo.git('rev-parse', 'HEAD');
  const first = repo.commit({ 'é "x".js': '1' }, 'First');
  const head = repo.commit({ 'README.md': '2' }, 'Second');
  repo.write({ 'new.js': '', 'aside/a': '' });

  expect(await gitState(repo.dir, start.slice(0, 8), ['aside'])).toEqual({
    branch: 'main',
    head,
    dirty: ['new.js'],
    since: {
      sha: start,
      commits: [
        { sha: head, subject: 'Second' },
        { sha: first, subject: 'First' },
      ],
      files: [
        { change: 'M', path: 'README.md' },
        { change: 'A', path: 'é "x".js' },
      ],
    },
  });
  expect(await committedText(repo.dir, start, 'README.md')).toBe('A repository for a test.\n');
  expect(await committedText(repo.dir, start, 'new.js')).toBeNull();
});

test('a detached HEAD and an unknown start are no errors; a branch with no commit is', async () => {
  const repo = makeRepo();
  repo.git('checkout', '--detach');
  for (const since of ['f'.repeat(40), '--all']) {
    expect(await gitState(repo.dir, since)).toMatchObject({ branch: null, since: null });
  }
  repo.git('checkout', '--orphan', 'fresh');
  await expect(gitState(repo.dir, null)).rejects.toThrow('no commit yet');
});
