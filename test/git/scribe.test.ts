import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scribeFor } from '../../src/git/scribe.ts';
import { makeRepo } from '../support/repo.ts';

test('a commit-msg hook that sets edits aside finds none of the user’s, and may add to the message', async () => {
  const repo = makeRepo({ files: { 'staged.txt': 'old\n', 'unstaged.txt': 'old\n' } });
  repo.write({ 'staged.txt': 'new\n', 'unstaged.txt': 'new\n' });
  repo.git('add', 'staged.txt');
  const before = repo.git('status', '--porcelain');
  // As pre-commit begins, were it ended before it could put them back.
  const hook = `git diff-index --quiet $(git write-tree) -- || git checkout -- .\ngit stash -q\necho 'Seen: yes' >>"$1"`;
  writeFileSync(join(repo.dir, '.git/hooks/commit-msg'), `#!/bin/sh\n${hook}\n`, { mode: 0o755 });

  const scribe = await scribeFor(repo.dir, { branch: 'main', keepAs: 'merge' });
  const commit = await scribe.commit({ tree: 'HEAD^{tree}', parents: ['HEAD'], messages: ['Do it'] });
  expect(repo.git('log', '-1', '--format=%B', commit)).toBe('Do it\nSeen: yes');
  expect(readFileSync(join(repo.dir, 'unstaged.txt'), 'utf8')).toBe('new\n');
  expect(repo.git('status', '--porcelain')).toBe(before);
});
