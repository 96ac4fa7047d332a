import { execFileSync, spawn } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { markAsSpare } from '../../src/git/checkout.ts';
import { retireWorktree } from '../../src/git/retire.ts';
import { openThrowaway, removeThrowaway } from '../../src/git/throwaway.ts';
import { ensureWorktree } from '../../src/git/worktree.ts';
import { checkoutAt, makeRepo } from '../support/repo.ts';

const MANY = Object.fromEntries(
  Array.from({ length: 1200 }, (_, n) => [`part${n % 20}/in${n % 3}/file${n}.txt`, `file ${n}\n`]),
);
const TWINS = { 'left/in/same': 'left\n', 'left/in/only': 'left\n', 'right/in/same': 'rite\n' };

function large() {
  const user = makeRepo({ files: { ...MANY, ...TWINS, '.gitignore': '*.log\n', 'quiet/file': 'quiet\n' } });
  const repo = { root: user.dir, commonDir: join(user.dir, '.git') };
  const [path, fresh, folder] = ['check', 'fresh', 'spares'].map((name) => join(dirname(user.dir), name));
  const spares = { folder };
  const sh = (script, cwd = path) => execFileSync('sh', ['-ec', script], { cwd, encoding: 'utf8' });
  const contents = (cwd) =>
    sh(
      "find . -path ./.git -o -ls | awk '{ print $3, $NF }' | sort; find . -type f ! -path ./.git -exec cksum {} + | sort",
      cwd,
    );
  const stamp = () => statSync(join(path, 'quiet/file'), { bigint: true }).ctimeNs;

  /** Runs a script in one checkout, and compares the next with one that is written anew. Returns whether files were reused. */
  async function after(script, change = () => {}) {
    await openThrowaway(repo, { path, sha: user.git('rev-parse', 'HEAD'), spares });
    const before = stamp();
    sh(script);
    await removeThrowaway(repo, path, spares);
    change();
    const sha = user.git('rev-parse', 'HEAD');
    await openThrowaway(repo, { path, sha, spares });
    await openThrowaway(repo, { path: fresh, sha });
    expect(contents(path)).toBe(contents(fresh));
    expect(sh('git status --porcelain; git ls-files -v | grep -v ^H || :')).toBe('');
    return stamp() === before;
  }
  return { user, repo, spares, after };
}

test('a large checkout begins from what the last left untouched, and has nothing else of it', async () => {
  const { user, after } = large();
  const script = `
    cp -p part0/in0/file0.txt ref; echo 'file X' >part0/in0/file0.txt; touch -r ref part0/in0/file0.txt
    echo hidden >part1/in1/file1.txt; git update-index --assume-unchanged part1/in1/file1.txt
    : >part2/in2/ignored.log; mkdir part3/in0/empty; mkfifo part4/in1/pipe; git init -q part5/in2
    chmod 444 part6/in0/file6.txt; chmod 700 part7/in1; rm part8/in2/file8.txt
    mv part9 elsewhere; ln -s elsewhere part9; mkdir -p part10/node_modules/a`;
  const change = () => {
    user.git('rm', '-rq', 'part11', 'part2/in2');
    user.commit({ 'part12/in0/file12.txt': 'changed\n', part11: 'a file now\n' });
  };
  expect(await after(script, change)).toBe(true);
});

test('folders that changed places are not taken for each other', async () => {
  await large().after('mv left was; mv right left; mv was right');
});

test('nothing is reused once git would write the files in another way', async () => {
  const { user, after } = large();
  const attributes = 'quiet/* filter=loud\n*.txt text eol=crlf\n';
  expect(await after(':', () => user.commit({ '.gitattributes': attributes }))).toBe(false);
  const install = () => {
    user.git('config', 'filter.loud.smudge', 'tr a-z A-Z');
    user.git('config', 'filter.loud.clean', 'tr A-Z a-z');
  };
  expect(await after(':', install)).toBe(false);
});

test("a unit's worktree begins from a retired one's, but for a folder in which someone stands, and is whole after a crash", async () => {
  const { user, repo, spares } = large();
  const sha = user.git('rev-parse', 'HEAD');
  const request = (branch) => ({ path: join(dirname(user.dir), branch), branch, sha, first: true, spares });
  const stamps = ({ path }) =>
    ['quiet/file', 'left/in/same'].map((file) => statSync(join(path, file)).ctimeMs);
  const one = await ensureWorktree(repo, request('one'));
  const before = stamps(one);
  const head = checkoutAt(one.path).commit({ 'part0/new': 'work\n', 'part1/in1/file1.txt': 'work\n' });
  const shell = spawn('sleep', ['3600'], { cwd: join(one.path, 'left/in') });
  onTestFinished(() => shell.kill());
  expect(await retireWorktree(repo, { ...request('one'), safe: [head] })).toBe(null);
  expect(existsSync(one.path)).toBe(false);

  const two = await ensureWorktree(repo, request('two'));
  const { git } = checkoutAt(two.path);
  expect(stamps(two).map((stamp, at) => stamp === before[at])).toEqual([true, false]);
  expect(git('status', '--porcelain')).toBe('');

  // As a crash leaves it: the index and the files are still another commit's.
  git('read-tree', '--reset', '-u', head);
  markAsSpare(two);
  await ensureWorktree(repo, request('two'));
  expect(git('status', '--porcelain')).toBe('');
});
