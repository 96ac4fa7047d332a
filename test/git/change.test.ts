import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readChange } from '../../src/git/change.ts';
import { diffBetween, sinceHead } from '../../src/git/diff.ts';
import { fingerprintOf, writeSetupRecord } from '../../src/git/setup-record.ts';
import { checkoutAt, makeRepo, scratch } from '../support/repo.ts';

function withUnit(files) {
  const user = makeRepo({ files });
  const unit = checkoutAt(join(dirname(user.dir), 'unit'));
  user.git('worktree', 'add', '-b', 'unit', unit.dir);
  const commonDir = join(user.dir, '.git');
  const read = (request = {}) =>
    readChange(
      { root: user.dir, commonDir },
      {
        base: user.git('rev-parse', 'main'),
        head: user.git('rev-parse', 'unit'),
        since: null,
        checkout: null,
        ...request,
      },
    );
  return { user, unit, commonDir, read };
}

const pathsOf = ({ files }, has = () => true) => files.filter(has).map(({ path }) => path);
const patchOf = ({ files }, name) => files.find(({ path }) => path === name).patch;

test('only BASE says what is generated, and no attribute keeps the lines of a file from being read', async () => {
  const { unit, read } = withUnit({
    '.gitattributes': 'gen/** linguist-generated\n*.snap -diff\nsub/yarn.lock -linguist-generated\n',
  });
  const earlier = unit.commit({ '.gitattributes': 'hidden.js -diff linguist-generated\n' });
  unit.commit({
    ...{ 'hidden.js': 'evil()\n', 'my.lock': 'a\n', 'sub/yarn.lock': 'a\n', 'logo.png': '\0' },
    ...{ 'gen/api.ts': 'a\n', 'view.snap': 'snapped\n', 'web/package-lock.json': '{}\n' },
  });
  for (const change of [await read(), await read({ since: earlier }), await read({ checkout: unit.dir })]) {
    expect(pathsOf(change, ({ generated }) => generated)).toEqual([
      'gen/api.ts',
      'view.snap',
      'web/package-lock.json',
    ]);
    expect(pathsOf(change, ({ added }) => added === null)).toEqual(['logo.png']);
    expect(patchOf(change, 'hidden.js')).toContain('+evil()');
    expect(patchOf(change, 'view.snap')).toContain('+snapped');
    expect(change.uncommitted).toBe(false);
  }
});

test('a huge lock file takes no room from the rest, and can be read by itself', async () => {
  const { unit, read } = withUnit({ 'a.txt': 'a\n' });
  unit.commit({ 'Cargo.lock': `${'x'.repeat(99)}\n`.repeat(50_000), 'z.rs': 'fn main() {}\n' });
  const change = await read();
  expect(patchOf(change, 'Cargo.lock')).toBe(null);
  expect(patchOf(change, 'z.rs')).toContain('+fn main');
  const [alone] = (await read({ only: { file: change.files[0] } })).files;
  expect([alone.path, alone.cut, alone.patch.length > 4e6]).toEqual(['Cargo.lock', true, true]);
});

test.each(['whole', 'split'])(
  'uncommitted work is read with a %s index, and nothing is locked, written or run',
  async (index) => {
    const names = ['edited', 'deleted', 'staged', 'by-setup', 'folder/file'];
    const { user, unit, commonDir, read } = withUnit({
      ...Object.fromEntries(names.map((name) => [name, `${name}\n`])),
      '.gitignore': 'ignored\n',
    });
    const outside = scratch();
    const [ran, trap] = [join(outside, 'ran'), join(outside, 'trap')];
    writeFileSync(trap, `#!/bin/sh\necho "$@" >>${ran}\n`, { mode: 0o755 });
    writeFileSync(join(outside, 'file'), 'a secret\n');

    unit.commit({ committed: 'committed\n' });
    const inner = checkoutAt(join(unit.dir, 'module'));
    unit.git('clone', user.dir, inner.dir);
    unit.write({ staged: 'staged anew\n' });
    unit.git('add', 'staged', 'module');
    if (index === 'split') unit.git('update-index', '--split-index');
    unit.git('clone', user.dir, 'nested');
    unit.write({
      ...{
        edited: 'EDITED\n',
        'new dir/한글.txt': 'new\n',
        '.gitattributes': '* filter=trap -diff\n',
        'module/edited': 'EDITED\n',
        'module/.gitattributes': '* filter=trap\n',
      },
      ...{
        ignored: '',
        excluded: '',
        'node_modules/a.js': '',
        'made/a': '',
        'by-setup': 'anew\n',
        large: 'x'.repeat(9e6),
      },
    });
    for (const name of ['deleted', 'folder']) rmSync(join(unit.dir, name), { recursive: true });
    symlinkSync(outside, join(unit.dir, 'folder'));
    writeSetupRecord(unit.dir, {
      made: ['made/'],
      rewrote: [['by-setup', fingerprintOf(join(unit.dir, 'by-setup'))]],
      asked: [],
    });
    mkdirSync(join(commonDir, 'info'), { recursive: true });
    writeFileSync(join(commonDir, 'info', 'exclude'), 'excluded\n');
    symlinkSync(trap, join(outside, 'post-index-change'));
    for (const repository of [unit, inner]) {
      for (const key of ['filter.trap.clean', 'core.fsmonitor', 'diff.external'])
        repository.git('config', key, trap);
      repository.git('config', 'core.hooksPath', outside);
    }
    const gitDir = join(commonDir, 'worktrees', 'unit');
    writeFileSync(join(gitDir, 'index.lock'), '');
    const traces = () => [
      readdirSync(commonDir, { recursive: true }).sort(),
      readFileSync(join(gitDir, 'index')),
    ];
    const before = traces();

    const change = await read({ checkout: unit.dir });
    expect(pathsOf(change, ({ uncommitted }) => !uncommitted)).toEqual(['committed']);
    expect(pathsOf(change, ({ path, uncommitted }) => uncommitted && path !== 'module')).toEqual([
      ...['.gitattributes', 'deleted', 'edited', 'folder', 'folder/file', 'new dir/한글.txt', 'staged'],
    ]);
    expect(change.leftOut.filter((path) => path !== 'module/')).toEqual(['large', 'nested/']);
    expect(patchOf(change, 'edited')).toContain('+EDITED');
    expect(JSON.stringify(change)).not.toContain('a secret');
    expect(traces()).toEqual(before);
    expect(existsSync(ran)).toBe(false);
  },
);

test('an edit that undoes a commit leaves no file in the diff, and still counts as uncommitted', async () => {
  const { unit, read } = withUnit({ 'a.txt': 'a\n' });
  unit.commit({ 'a.txt': 'b\n' });
  unit.write({ 'a.txt': 'a\n' });
  expect(await read({ checkout: unit.dir })).toMatchObject({ files: [], uncommitted: true });
});

function withConflict() {
  const made = withUnit({ shared: 'old\n' });
  const earlier = made.unit.commit({ shared: 'mine\n', own: 'own\n' });
  const base = made.user.commit({ shared: 'theirs\n', others: 'others\n' });
  return { ...made, earlier, base };
}

test.each(['merge', 'rebase'])(
  "during a repair by %s and after it, no other unit's file is shown",
  async (way) => {
    const { unit, read, earlier } = withConflict();
    expect(() => unit.git(way, 'main')).toThrow();
    expect(pathsOf(await read({ checkout: unit.dir }))).toEqual(['own', 'shared']);
    unit.write({ shared: 'both\n' });
    expect(pathsOf(await read({ checkout: unit.dir, since: earlier }))).toEqual(['shared']);

    unit.git('add', 'shared');
    unit.git('-c', 'core.editor=true', way, '--continue');
    const change = await read({ since: earlier });
    expect(pathsOf(change)).toEqual(['shared']);
    expect(patchOf(change, 'shared')).toMatch(/^-mine\n-=+\n-theirs\n.*\n\+both$/m);
  },
);

test('a git that cannot merge without a checkout leaves out the files that only BASE changed', async () => {
  const { user, unit, earlier, base } = withConflict();
  unit.git('merge', '-X', 'theirs', 'main');
  const [bin, real] = [scratch(), execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()];
  writeFileSync(
    join(bin, 'git'),
    `#!/bin/sh\ncase "$*" in *merge-tree*) exit 129 ;; esac\nexec ${real} "$@"\n`,
  );
  chmodSync(join(bin, 'git'), 0o755);
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const request = await sinceHead(user.dir, { base, earlier, head: unit.git('rev-parse', 'HEAD') });
  expect(request.from).toBe(earlier);
  expect(pathsOf(await diffBetween(user.dir, request))).toEqual(['shared']);
});
