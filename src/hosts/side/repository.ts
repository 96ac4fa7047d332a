import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { serially } from '../../core/serially.ts';
import { textOf } from '../../files/if-there.ts';
import { PRIVATE, replaceFile } from '../../files/replace.ts';
import { branchHead, HEADS } from '../../git/branches.ts';
import { copiedFiles } from '../../git/copies.ts';
import { discard } from '../../git/discard.ts';
import { leftoverGitDir, linkedGitDir } from '../../git/layout.ts';
import { NO_HOOKS } from '../../git/no-hooks.ts';
import { commitsAmong, type Held, shallowCommits, takePack } from '../../git/packs.ts';
import { git, tryGit } from '../../git/run.ts';
import { ignoringSetup } from '../../git/setup-changes.ts';
import { tipsOf } from '../../git/uncommitted.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { worktreeOf } from '../../storage/places.ts';
import type { WorktreeRef } from '../../workplace/interface.ts';
import type { Requests } from '../requests.ts';
import type { Call } from './sessions.ts';

// The fleet's repository on a host. It has no remote, and its own checkout holds only the files that are copied.

/** Keeps what was sent from git's collector, and tells the next link what need not be sent again. */
const SENT = 'refs/panefleet/sent/';

export async function held(paths: FleetPaths): Promise<Held> {
  const tips = await git(paths.root, ['for-each-ref', '--format=%(objectname)', SENT, HEADS]);
  return { commits: [...new Set(tips.match(/\w+/g))], shallow: shallowCommits(paths.commonDir) };
}

export async function takeCommits(
  paths: FleetPaths,
  { shas, shallow, tags }: Requests['takeCommits'],
  call: Call,
) {
  await takePack(paths.root, call.body, { strict: false, signal: call.signal });
  await serially(SENT, async () => {
    const ends = new Set([...shallowCommits(paths.commonDir), ...(await commitsAmong(paths.root, shallow))]);
    if (ends.size > 0) replaceFile(join(paths.commonDir, 'shallow'), `${[...ends].join('\n')}\n`);
    const merged = shas.map((sha) => `--merged=${sha}`);
    const behind = await git(paths.root, ['for-each-ref', '--format=%(objectname)', ...merged, SENT]);
    const lines = [
      ...tags.map(({ ref, id }) => `update ${ref} ${id}\n`),
      ...shas.map((sha) => `update ${SENT}${sha} ${sha}\n`),
      ...(behind.match(/\w+/g) ?? []).flatMap((sha) => (shas.includes(sha) ? [] : `delete ${SENT}${sha}\n`)),
    ];
    await git(paths.root, [...NO_HOOKS, 'update-ref', '--stdin'], { input: lines.join('') });
  });
}

export async function takeSettings(
  paths: FleetPaths,
  { identity, exclude, hooksPath }: Requests['takeSettings'],
) {
  replaceFile(join(paths.commonDir, 'info', 'exclude'), exclude, PRIVATE);
  for (const [key, value] of Object.entries(identity ?? {}))
    await git(paths.root, ['config', '--', `user.${key}`, value]);
  if (hooksPath) await git(paths.root, ['config', '--', 'core.hooksPath', hooksPath]);
  else await tryGit(paths.root, ['config', '--unset', 'core.hooksPath']);
}

export function takeFiles(paths: FleetPaths, { files }: Requests['takeFiles']): void {
  const list = join(paths.state, '.carried.json');
  const names = files.map(({ path }) => path);
  for (const path of JSON.parse(textOf(list) || '[]') as string[])
    if (!names.includes(path)) rmSync(join(paths.root, path), { force: true });
  replaceFile(list, JSON.stringify(names), PRIVATE);
  for (const { path, mode, data, isLink } of files) {
    const file = join(paths.root, path);
    mkdirSync(dirname(file), { recursive: true });
    if (isLink) {
      rmSync(file, { force: true });
      symlinkSync(data, file);
    } else replaceFile(file, Buffer.from(data, 'base64'), { mode });
  }
}

/** A branch whose worktree has gone may be behind the user's, where the unit went on. Its reflog goes with it, so it is set aside. */
export async function dropStaleBranch(paths: FleetPaths, worktree: WorktreeRef): Promise<void> {
  const path = worktreeOf(paths, worktree);
  if (existsSync(path) || leftoverGitDir(paths, path)) return;
  const sha = await branchHead(paths.root, worktree.branch);
  const input = `update refs/panefleet/replaced/${sha} ${sha}\ndelete ${HEADS}${worktree.branch} ${sha}\n`;
  if (sha) await git(paths.root, [...NO_HOOKS, 'update-ref', '--stdin'], { input });
}

/** One commit from which all that a worktree holds can be reached. It moves no ref, and leaves the worktree as it is. */
export async function salvage(paths: FleetPaths, worktree: WorktreeRef): Promise<string | null> {
  const path = worktreeOf(paths, worktree);
  const tip = await branchHead(paths.root, worktree.branch);
  const tips = await tipsOf(path);
  const gitDir = linkedGitDir(paths, path);
  if (!gitDir || tips.length === 0) return tip;
  const index = join(gitDir, 'panefleet-salvage');
  const env = { ...(await ignoringSetup(path, {})), GIT_INDEX_FILE: index };
  const run = (args: string[], input?: string) => git(path, [...NO_HOOKS, ...args], { env, input });
  for (const file of [index, `${index}.lock`]) rmSync(file, { force: true });
  await run(['read-tree', 'HEAD']);
  await run(['add', '--all']);
  const copies = [...copiedFiles({ path, gitDir })];
  if (copies.length > 0)
    await run(
      ['--literal-pathspecs', 'reset', '-q', '--pathspec-from-file=-', '--pathspec-file-nul'],
      copies.join('\0'),
    );
  const tree = await run(['write-tree']);
  const parents = [...new Set([...tips, tip ?? []].flat())];
  if (parents.length === 1 && tree === (await run(['rev-parse', 'HEAD^{tree}']))) return parents[0] ?? null;
  const message = `Save what ${worktree.unit} had not committed`;
  return run(['commit-tree', '--no-gpg-sign', ...parents.flatMap((sha) => ['-p', sha]), '-m', message, tree]);
}

export async function abandon(paths: FleetPaths, worktree: WorktreeRef): Promise<void> {
  const path = worktreeOf(paths, worktree);
  const gitDir = linkedGitDir(paths, path) ?? leftoverGitDir(paths, path);
  if (gitDir) await discard(paths, { path, gitDir });
  await dropStaleBranch(paths, worktree);
}
