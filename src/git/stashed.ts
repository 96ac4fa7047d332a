import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { relative } from 'node:path';

const NEWEST_STASHES = 10;

/**
 * Whether `git stash` has taken a file, or its changes, so that writing it now would make `git stash pop` fail.
 * It blocks for a moment, so it is only for a file that has just lost something.
 */
export function isStashed(root: string, file: string): boolean {
  const path = `./${relative(root, file)}`;
  const names = Array.from({ length: NEWEST_STASHES }, (_, place) => `refs/stash@{${place}}`);
  const count = ask(root, ['rev-list', '--walk-reflogs', '--count', 'refs/stash', '--']);
  // A stash's first parent is the commit that it was made on, and its third holds the untracked files.
  const input = names
    .slice(0, Number(count))
    .flatMap((name) => ['', '^1', '^3'].map((parent) => `${name}${parent}:${path}\n`));
  if (input.length === 0) return false;
  const blobs = ask(root, ['cat-file', '--batch-check=%(objectname)'], input.join(''))
    .split('\n')
    .map((line) => (line.endsWith(' missing') ? '' : line));
  const now = existsSync(file) ? ask(root, ['hash-object', '--', path]) : '';
  for (let at = 0; at < blobs.length; at += 3) {
    const [changed, original, untracked] = blobs.slice(at, at + 3);
    if (now === original && (untracked || changed) !== original) return true;
  }
  return false;
}

const ask = (cwd: string, args: string[], input = ''): string =>
  spawnSync('git', args, {
    cwd,
    input,
    encoding: 'utf8',
    timeout: 2000,
    killSignal: 'SIGKILL',
  }).stdout?.trim() ?? '';
