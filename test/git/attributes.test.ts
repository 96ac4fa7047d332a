import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diffBetween } from '../../src/git/diff.ts';
import { makeMerge } from '../../src/git/merge.ts';
import { openThrowaway } from '../../src/git/throwaway.ts';
import { ensureWorktree } from '../../src/git/worktree.ts';
import { BASE, beforeEachGit, personAt, project } from './fixtures.ts';

const LOG = 'é [docs]/the log.txt';
const UNION = '*.txt merge=union\n';

/** Where attributes can lie that are in neither commit. */
const ELSEWHERE = {
  "the user's branch": (user, rules) => user.commit({ '.gitattributes': rules }),
  'an untracked file': (user, rules) => user.write({ 'é [docs]/.gitattributes': rules }),
  'info/attributes': (user, rules) => user.write({ '.git/info/attributes': rules }),
  'core.attributesFile'(user, rules) {
    user.write({ '.git/mine': rules });
    user.git('config', 'core.attributesFile', join(user.dir, '.git/mine'));
  },
  'attr.tree'(user, rules) {
    user.commit({ '.gitattributes': rules });
    user.git('config', 'attr.tree', 'main');
  },
};
const places = Object.keys(ELSEWHERE);

/** BASE and a unit, each of which has added a line to the log. */
async function bothAppend({ inBase = {}, inUnit = {} } = {}) {
  const setting = project({ [LOG]: 'first\n' });
  const [one, other] = [await setting.unit('one'), await setting.unit('other')];
  for (const each of [one, other]) each.git('config', 'core.autocrlf', 'false');
  const sha = one.commit({ [LOG]: 'first\nunit\n', ...inUnit });
  const baseSha = other.commit({ [LOG]: 'first\nbase\n', ...inBase });
  const merge = () => makeMerge(setting.repo, { baseSha, sha, message: 'Merge' });
  const merged = async () => setting.user.git('show', `${(await merge()).commit}:${LOG}`);
  return { ...setting, sha, baseSha, other, merge, merged };
}

describe.for(['in memory', 'on disk'])('a merge made %s', (way) => {
  const begin = (files) => {
    if (way === 'on disk') beforeEachGit('case "$*" in *merge-tree*) exit 129;; esac');
    return bothAppend(files);
  };
  const CONFLICT = { kind: 'conflict', files: [LOG] };

  test.for(places)('takes no merge=union from %s', async (place) => {
    const { user, merge } = await begin();
    ELSEWHERE[place](user, UNION);
    expect(await merge()).toEqual(CONFLICT);
  });

  test('takes none from merge.default', async () => {
    const { user, merge } = await begin();
    user.git('config', 'merge.default', 'union');
    expect(await merge()).toEqual(CONFLICT);
  });

  test('takes none from the work that is being merged', async () => {
    const { user, sha, merge } = await begin({ inUnit: { '.gitattributes': UNION } });
    user.git('switch', '--detach', sha);
    expect(await merge()).toEqual(CONFLICT);
  });

  test.for(['.gitattributes', 'é [docs]/.gitattributes'])('follows the %s of BASE', async (file) => {
    const { user, merged } = await begin({ inBase: { [file]: `# Both sides add lines\n\n${UNION}` } });
    user.write({ '.git/info/attributes': '* -merge\n' });
    expect(await merged()).toBe('first\nbase\nunit');
  });

  test("runs BASE's own merge driver, which an included config file defines", async () => {
    const inBase = { '.gitattributes': '*.txt merge=ours\n', 'driver.sh': 'echo driven >"$1"\n' };
    const { user, merged } = await begin({ inBase });
    user.write({ '.gitconfig': '[merge "ours"]\ndriver = sh driver.sh %A\n', '.git/info/attributes': '' });
    user.git('config', 'include.path', '../.gitconfig');
    expect(await merged()).toBe('driven');
  });
});

describe('a diff', () => {
  const diffOf = async ({ user, baseSha, sha }) =>
    (await diffBetween(user.dir, { from: baseSha, to: sha, mergeBase: true })).text;

  test.for(places)('is not hidden by %s', async (place) => {
    const setting = await bothAppend();
    ELSEWHERE[place](setting.user, '*.txt -diff\n');
    expect(await diffOf(setting)).toContain('\n+unit\n');
  });

  test('is not hidden by the work itself', async () => {
    const setting = await bothAppend({ inUnit: { '.gitattributes': '* -diff\n' } });
    setting.user.git('switch', '--detach', setting.sha);
    expect(await diffOf(setting)).toContain('\n+unit\n');
  });

  test('leaves out what the project had marked before', async () => {
    const { user, start } = project({ '.gitattributes': 'lock -diff\n', lock: '1\n' });
    const to = user.commit({ lock: '2\n' });
    user.git('rm', '.gitattributes');
    expect((await diffBetween(user.dir, { from: start, to })).text).toContain('Binary files');
  });
});

test.for([...places, 'core.autocrlf'].slice(2))("a check's files are not converted by %s", async (place) => {
  const { user, repo, start, pathOf } = project({
    'a.txt': 'one\n',
    'b.bat': 'two\n',
    '.gitattributes': '*.bat eol=crlf\n',
  });
  if (place === 'core.autocrlf') user.git('config', place, 'true');
  else ELSEWHERE[place](user, '*.txt eol=crlf\n');
  const { read } = personAt((await openThrowaway(repo, { path: pathOf('check'), sha: start })).path);
  expect([read('a.txt'), read('b.bat')]).toEqual(['one\n', 'two\r\n']);
});

describe('a sparse checkout of the user', () => {
  const FILES = { 'app/a.txt': 'a\n', 'tests/b.txt': 'b\n' };
  const WAYS = {
    cone: (user) => [
      user.git('sparse-checkout', 'init', '--cone'),
      user.git('sparse-checkout', 'set', 'app'),
    ],
    patterns: (user) =>
      user.git(
        'sparse-checkout',
        'set',
        ...(/ 2\.3[1-4]/.test(user.git('version')) ? [] : ['--no-cone']),
        '/app/',
      ),
    'shared config'(user) {
      user.git('config', 'core.sparseCheckout', 'true');
      user.git('config', 'index.sparse', 'true');
      user.write({ '.git/info/sparse-checkout': '/app/\n' });
      user.git('read-tree', '-mu', 'HEAD');
    },
  };

  test.for(Object.keys(WAYS))('by %s stays its own', async (way) => {
    const { user, repo, start, pathOf, unit } = project(FILES);
    WAYS[way](user);
    const config = user.read('.git/config');
    const check = await openThrowaway(repo, { path: pathOf('check'), sha: start });
    expect(readFileSync(join(check.path, 'tests/b.txt'), 'utf8')).toBe('b\n');

    const one = await unit('one');
    one.commit({ 'tests/c.txt': 'c\n' });
    one.git('switch', '--detach', BASE);
    expect([one.read('tests/b.txt'), one.git('status', '--porcelain')]).toEqual(['b\n', '']);
    expect([existsSync(join(user.dir, 'tests')), user.read('.git/config')]).toEqual([false, config]);
  });

  test('that a worktree took over earlier is undone, and its work is kept', async () => {
    const { repo, unit } = project(FILES);
    const one = await unit('one');
    WAYS.cone(one);
    one.write({ 'app/a.txt': 'staged\n' });
    one.git('add', 'app');
    await ensureWorktree(repo, one.again);
    expect([one.read('tests/b.txt'), one.git('status', '--porcelain')]).toEqual(['b\n', 'M  app/a.txt']);
  });
});
