import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fetchRef, listRemotes, pushCommit, remoteDefaultBranch, remoteHead } from '../../src/git/remotes.ts';
import { scratch } from '../support/repo.ts';
import { hook, personAt, project } from './fixtures.ts';

function withRemote() {
  const setting = project();
  const { user } = setting;
  const remote = personAt(join(scratch(), 'far é.git'));
  user.git('clone', '--bare', '.', remote.dir);
  user.git('remote', 'add', 'origin', remote.dir);
  const other = personAt(join(scratch(), 'other'));
  user.git('clone', remote.dir, other.dir);
  const push = (sha, branch = 'unit', to = 'origin') => pushCommit(user.dir, { remote: to, sha, branch });
  return { ...setting, remote, other, push };
}

test('remotes are listed as written', async () => {
  const { user, remote } = withRemote();
  user.git('remote', 'add', 'my.fork', 'short:');
  user.git('config', `url.${remote.dir}.insteadOf`, 'short:');
  expect(await listRemotes(user.dir)).toEqual([
    { name: 'origin', url: remote.dir },
    { name: 'my.fork', url: 'short:' },
  ]);
  expect(await listRemotes(project().user.dir)).toEqual([]);
});

test("a fetch leaves the user's refs and FETCH_HEAD alone", async () => {
  const { user, repo, other, start } = withRemote();
  const sha = other.commit({ 'b.txt': '' });
  other.git('tag', 'v1');
  other.git('push', 'origin', 'main', 'v1', 'main:refs/pull/7/head');
  const refs = () => user.git('for-each-ref', 'refs/heads', 'refs/remotes', 'refs/tags');
  const before = refs();

  const fetched = ['main', 'main', 'refs/pull/7/head', 'none'].map((name) =>
    fetchRef(user.dir, 'origin', name),
  );
  expect(await Promise.all(fetched)).toEqual([sha, sha, sha, null]);
  other.git('push', '--force', 'origin', `${start}:refs/pull/7/head`);
  expect(await fetchRef(user.dir, 'origin', 'refs/pull/7/head')).toBe(start);
  expect([refs(), existsSync(join(repo.commonDir, 'FETCH_HEAD'))]).toEqual([before, false]);
});

test('a push sends exactly one commit, twice over, and never forces', async () => {
  const { user, remote, other, push } = withRemote();
  const sha = user.commit({ 'b.txt': '' });
  user.git('tag', '-a', '-m', 'Private', 'private');
  const later = user.commit({ 'c.txt': '' });
  expect([await push(sha), await push(sha)]).toEqual([{ kind: 'pushed' }, { kind: 'pushed' }]);
  expect([await remoteHead(user.dir, 'origin', 'unit'), remote.git('tag')]).toEqual([sha, '']);

  other.git('pull', 'origin', 'unit');
  const theirs = other.commit({ 'd.txt': '' });
  other.git('push', 'origin', 'HEAD:unit');
  expect(await push(later)).toEqual({ kind: 'remote-moved' });
  for (const bad of ['', `+${later}`]) await expect(push(bad)).rejects.toThrow('not a full SHA');
  expect(remote.git('rev-parse', 'unit')).toBe(theirs);
});

test("a hook's refusal is a result, and a remote out of reach is an error", async () => {
  const { user, remote, start, push } = withRemote();
  hook(remote.dir, 'pre-receive', 'echo "Protected branch" >&2; exit 1');
  expect(await push(start)).toEqual({
    kind: 'refused',
    message: expect.stringContaining('Protected branch'),
  });

  const gone = join(scratch(), 'gone');
  await expect(push(start, 'unit', gone)).rejects.toThrow('git push failed');
  await expect(fetchRef(user.dir, gone, 'main')).rejects.toThrow('git fetch failed');
  await expect(remoteHead(user.dir, gone, 'main')).rejects.toThrow('git ls-remote failed');
});

test("a remote's name is never an option", async () => {
  const { user } = withRemote();
  await expect(fetchRef(user.dir, '--upload-pack=touch ran', 'main')).rejects.toThrow();
  await expect(remoteHead(user.dir, '--upload-pack=touch ran', 'main')).rejects.toThrow();
  expect(existsSync(join(user.dir, 'ran'))).toBe(false);
});

test("a remote's heads and default branch", async () => {
  const { user, remote, start } = withRemote();
  remote.git('branch', 'x/refs/heads/unit', start);
  expect(await remoteHead(user.dir, 'origin', 'unit')).toBeNull();
  remote.git('symbolic-ref', 'HEAD', 'refs/heads/run/integration');
  expect(await remoteDefaultBranch(user.dir, 'origin')).toBe('run/integration');
});
