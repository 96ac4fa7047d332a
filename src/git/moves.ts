import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RefMove } from '../core/rules/other-refs.ts';
import { serially } from '../core/serially.ts';
import { isAncestor, listRefs } from './branches.ts';
import type { Repository } from './repository.ts';
import { askGit, git, tryGit } from './run.ts';

/** `fleet` is the folder of all our checkouts, and `base` the commit up to which work is merged. */
type Asked = { ref: string; from: string; to: string | null; fleet: string; base: string };

/** Git writes a ref's log a moment before the ref. */
const IN_STEP_MS = 100;
const RECENT_STEPS = 30;

/** Every branch and tag, with what it names. */
export const readRefs = (root: string): Promise<Map<string, string>> =>
  listRefs(root, '%(refname) %(objectname)', ['refs/heads', 'refs/tags']);

export async function describeMove(
  { root, commonDir }: Repository,
  { ref, from, to, fleet, base }: Asked,
): Promise<RefMove> {
  if (to === null)
    return { ref, from, to, isLost: !(await isReached(root, from, ['--branches', '--tags', '--remotes'])) };
  // Git dies on the records of a worktree that is just being added.
  const checkouts = await serially(commonDir, () => listCheckouts(root));
  const ours = checkouts.filter(({ path }) => path.startsWith(`${fleet}/`));
  const [reason, isInOurs, isMerged, visits] = await Promise.all([
    reasonFor(root, ref, to),
    isReached(
      root,
      to,
      ours.map(({ head }) => head),
    ),
    isAncestor(root, to, base).catch(() => true),
    Promise.all(checkouts.filter((each) => !ours.includes(each)).map(({ path }) => logOf(path, 'HEAD'))),
  ]);
  const wasVisited = visits.flat().some(({ sha }) => sha === to);
  return { ref, from, to, reason, isUnmergedWork: isInOurs && !isMerged, wasVisited };
}

/** Git logs a move of a branch for HEAD too, but only in the checkout where it was made. */
export async function wasMovedIn(checkout: string, ref: string, from: string, to: string): Promise<boolean> {
  if (!existsSync(checkout)) return false;
  const [moves, steps] = await Promise.all([
    logOf(checkout, ref),
    logOf(checkout, 'HEAD', 10 * RECENT_STEPS),
  ]);
  const left = moves.findIndex(({ sha }) => sha === from);
  const made = left > 0 ? moves.slice(0, left) : moves;
  // A rebase words the two entries differently.
  const isOwn = (move: (typeof moves)[number]) =>
    steps.some(
      ({ sha, reason }) => sha === move.sha && (reason === move.reason || /\(finish\)/.test(reason)),
    );
  return made.some(({ sha }) => sha === to) && made.every(isOwn);
}

async function reasonFor(root: string, ref: string, to: string): Promise<string | null> {
  const log = await logOf(root, ref);
  if (log.length === 0) return null;
  if (log[0]?.sha !== to) {
    await sleep(IN_STEP_MS);
    if ((await askGit(root, ['rev-parse', '-q', '--verify', ref])) === to) return '';
  }
  return log.find(({ sha }) => sha === to)?.reason ?? null;
}

async function logOf(
  cwd: string,
  ref: string,
  most = RECENT_STEPS,
): Promise<{ sha: string; reason: string }[]> {
  const args = ['log', '--walk-reflogs', '--no-show-signature', `-n${most}`, '--format=%H %gs', ref, '--'];
  const { stdout } = await tryGit(cwd, args);
  return [...stdout.matchAll(/^(\w+) (.*)$/gm)].map(([, sha = '', reason = '']) => ({ sha, reason }));
}

async function listCheckouts(root: string): Promise<{ path: string; head: string }[]> {
  const listing = await git(root, ['worktree', 'list', '--porcelain']);
  return [...listing.matchAll(/^worktree (.+)\nHEAD (\w+)$/gm)].map(([, path = '', head = '']) => ({
    path,
    head,
  }));
}

const isReached = async (root: string, sha: string, tips: string[]): Promise<boolean> =>
  (await git(root, ['rev-list', '-n1', '--ignore-missing', sha, '--not', ...tips, '--'])) === '';
