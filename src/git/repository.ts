import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { badInput, Problem } from '../core/problem.ts';
import { realPath } from './layout.ts';
import { askGit, tryGit } from './run.ts';
import { isBare, leadingWorktree } from './standing.ts';

/** `root` is the user's main checkout and `commonDir` its git folder. Both are real paths. `checkouts` names the folders of ours, and `folder` has the config. */
export type Repository = {
  root: string;
  commonDir: string;
  checkouts?: (run: string) => string;
  folder?: string;
};

export class OutsideRepository extends Problem {}

/** The repository that `cwd` belongs to, from any folder of its main checkout or of a linked worktree. For a bare one, a worktree stands in as `root`. */
export async function findRepository(cwd: string): Promise<Repository> {
  const known = knownCheckout(cwd);
  if (known) return known;
  const questions = ['--absolute-git-dir', '--git-common-dir', '--show-toplevel'];
  // Inside a git folder only the last question fails, after the others are answered.
  const { stdout, stderr } = await tryGit(cwd, ['rev-parse', ...questions]);
  const [gitDir, common, top] = stdout.split('\n');
  if (!gitDir || !common) throw noRepository(cwd, stderr);

  const commonDir = realpathSync(resolve(realpathSync(cwd), common));
  if (top && realpathSync(gitDir) === commonDir) return { root: realpathSync(top), commonDir };
  return { root: await mainCheckout(commonDir), commonDir };
}

/** A main checkout of this user's that has a fleet already. Asking git would be a quarter of a command's time. */
export function knownCheckout(cwd: string): Repository | null {
  for (let root = realPath(cwd); root !== '/' && !existsSync(join(root, 'HEAD')); root = dirname(root)) {
    const commonDir = join(root, '.git');
    const found = lstatSync(commonDir, { throwIfNoEntry: false });
    if (!found) continue;
    const isPlain = found.isDirectory() && found.uid === process.getuid?.();
    return isPlain && existsSync(join(commonDir, 'panefleet')) && !isBare(commonDir)
      ? { root, commonDir }
      : null;
  }
  return null;
}

async function mainCheckout(commonDir: string): Promise<string> {
  const config = join(commonDir, 'config');
  if (isBare(commonDir)) {
    const worktree = leadingWorktree(commonDir);
    if (worktree) return worktree;
    throw badInput(
      `${commonDir} is a bare repository with no worktree. Make one with git worktree add, and run panefleet there.`,
    );
  }
  if (basename(commonDir) === '.git') return dirname(commonDir);

  // The repository is itself a submodule, whose git folder names its checkout.
  const checkout = await askGit(commonDir, ['config', '--file', config, 'core.worktree']);
  if (checkout) return realpathSync(resolve(commonDir, checkout));
  throw badInput(`${commonDir} does not say where its main checkout is. Run panefleet from that checkout.`);
}

function noRepository(cwd: string, stderr: string): Problem {
  if (/dubious ownership|unsafe repository/.test(stderr)) {
    const mend = /git config --global --add safe\.directory .*/.exec(stderr)?.[0];
    return badInput(`git does not trust ${cwd}, which belongs to another user. If you do, run: ${mend}`);
  }
  if (/not a git repository \(or any/.test(stderr)) {
    return new OutsideRepository(
      2,
      `${cwd} is not in a git repository. Go to one, or make one with: git init`,
    );
  }
  return badInput(`git cannot read a repository at ${cwd}: ${stderr.replace(/^fatal: /, '').trim()}`);
}
