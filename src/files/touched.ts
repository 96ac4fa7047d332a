import { execFile } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

/** Times on files move in steps of a few milliseconds. */
const PATIENCE_MS = 50;

/** Notes this moment in `folder`, and returns once any change to a file gets a later time. */
export async function markMoment(folder: string): Promise<void> {
  const write = (name: string): bigint => {
    writeFileSync(join(folder, name), name);
    return statSync(join(folder, name), { bigint: true }).mtimeNs;
  };
  const [moment, deadline] = [write('moment'), performance.now() + PATIENCE_MS];
  while (write('later') <= moment && performance.now() < deadline) await sleep(1);
}

/**
 * What was made, moved or changed in any way under `root` since that moment, by the one time that no program can
 * set. Folders named `unread` count as changed. It is not `exact` where times are too coarse to tell.
 */
export async function touchedSince(folder: string, root: string, unread?: string) {
  const later = join(folder, 'later');
  const skip = unread ? ['-name', unread, '-print0', '-prune', '-o'] : [];
  const found = await find([later, root, ...skip, '-cnewer', join(folder, 'moment'), '-print0']);
  return {
    exact: found.includes(later),
    paths: found.flatMap((path) => (path === later ? [] : path.slice(root.length + 1))),
  };
}

/** For a tree of any size, which a walk of our own would take several times as long over. */
export async function find(args: string[]): Promise<string[]> {
  const { stdout } = await promisify(execFile)('find', args, { maxBuffer: 2 ** 28 });
  return stdout.split('\0').filter(Boolean);
}
