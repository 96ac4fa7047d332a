import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { refused } from '../../core/problem.ts';
import { oneLine } from '../../core/text.ts';
import { isKnown, pathOf, type Shell, UNKNOWN, type Worker } from './shell.ts';

const DEVICES = /^\/dev\/(?:null|zero|stdin|stdout|stderr|tty|fd\/.*|tcp\/.*|udp\/.*)$|^\/proc\/self\/fd\//;
const WORKTREES = '.panefleet';

type Place = 'checkout' | 'temp' | 'outside' | 'unknown';

/** `content` writes through a symbolic link; `name` removes or replaces the entry itself. */
type Change = 'content' | 'name';

export function checkWrite(word: string, shell: Shell, who: string, change: Change = 'content'): void {
  const path = pathOf(word, shell.cwd);
  if (word === '' || DEVICES.test(path)) return;
  const { checkout } = shell.worker;
  const place = placeOf(path, shell.worker, change);
  // Climbing out of a working copy that lies in the temp folder reaches its neighbours, not scratch space.
  const climbsOut =
    place === 'temp' && !isAbsolute(word) && word.startsWith('..') && isWithin(shell.cwd, checkout);
  if (place !== 'outside' && !climbsOut) return;
  throw refused(
    `${who} would write to ${oneLine(path.replace(UNKNOWN, '…'), 200)}, outside your working copy. ` +
      `Write inside ${checkout}, or in a new folder from \`mktemp -d\`.`,
  );
}

function placeOf(path: string, worker: Worker, change: Change): Place {
  if (path === UNKNOWN) return 'unknown';
  const real = change === 'name' ? join(realPath(dirname(path)), basename(path)) : realPath(path);
  const checkout = realPath(worker.checkout);
  if (isWithin(real, checkout)) return 'checkout';
  const temps = [worker.env.TMPDIR || '/tmp', '/tmp', '/var/tmp', '/dev/shm'].map(realPath);
  const [known = ''] = real.split(UNKNOWN);
  if (!isKnown(real) && [checkout, ...temps].some((place) => place.startsWith(known))) return 'unknown';
  const [temp] = temps.filter((folder) => isWithin(real, folder)).sort((a, b) => b.length - a.length);
  if (temp === undefined || (change === 'name' && real === temp)) return 'outside';
  const guarded = [checkout, realPath(worker.env.HOME || '/')].flatMap((folder) =>
    neighbourhood(folder, temp),
  );
  const sweeps = guarded.length > 0 && isWithin(real, join(temp, '*'));
  return sweeps || guarded.some((folder) => isWithin(real, folder)) ? 'outside' : 'temp';
}

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(join(folder, '/'));

/** What is not scratch space around a folder inside the temp folder: its whole tree, and the repository beside it. */
function neighbourhood(folder: string, temp: string): string[] {
  if (folder === temp || !isWithin(folder, temp)) return [];
  const top = join(temp, relative(temp, folder).split('/')[0] ?? '');
  return top.endsWith(WORKTREES) ? [top, top.slice(0, -WORKTREES.length)] : [top];
}

/** Links resolved as far as the path exists: /tmp is itself a link on macOS. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}
