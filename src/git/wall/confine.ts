import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { failed } from '../../core/problem.ts';
import type { Env } from '../../core/words.ts';
import { findProgram } from '../../files/find-program.ts';
import { hooksPathIn } from '../hook-settings.ts';
import { gitDirPointer, realPath } from '../layout.ts';
import type { Repository } from '../repository.ts';
import { git } from '../run.ts';
import { configFiles } from './config.ts';
import { hookNames, hookScript } from './hook.ts';
import { includeEntry, withInclude } from './include.ts';
import { loginScript, shimScript } from './shim.ts';
import { type Wall, wallFolder } from './wall.ts';

/** With no `branch`, no ref may move. */
export type Confined = { checkout: string; branch: string | null };

/**
 * Builds the wall for one of our checkouts, before anything is started in it, and returns `env` with git behind it.
 * It lies in the checkout's own git folder, which any sandbox has to show, and which goes when the checkout does.
 */
export async function confineGit(repo: Repository, { checkout, branch }: Confined, env: Env): Promise<Env> {
  const pointer = gitDirPointer(checkout);
  if (!pointer) throw failed(`${checkout} is no longer a worktree. Move it away, then try again.`);
  const gitDir = realPath(pointer);
  const folder = wallFolder(gitDir);

  const [programs, theirHooks] = await Promise.all([
    programsOf(checkout, env),
    hooksPathIn(repo, checkout, env),
  ]);
  const wall: Wall = {
    ...folder,
    commonDir: repo.commonDir,
    gitDir,
    branch,
    programs,
    root: repo.root,
    theirHooks: theirHooks ?? join(repo.commonDir, 'hooks'),
    entry: Number(env.GIT_CONFIG_COUNT) || 0,
    quotedEntry: includeEntry(folder.direct),
    env,
  };
  build(wall, checkout);
  // PATH has no way to name a folder with a colon in it.
  const shimmed = !wall.bin.includes(delimiter) && {
    PATH: [wall.bin, env.PATH ?? '/usr/bin:/bin'].join(delimiter),
    // Git puts this in front of its children's PATH, so hooks, aliases and its own steps meet the shim too.
    GIT_EXEC_PATH: [wall.bin, programs].join(delimiter),
    BASH_ENV: wall.login,
  };
  return { ...withInclude(env, shimmed ? wall.direct : wall.shared), ...shimmed };
}

const knownPrograms = new Map<string, string>();

/** Git's exec path. An upgrade of git may take it away. */
async function programsOf(checkout: string, env: Env): Promise<string> {
  const key = `${findProgram('git', env.PATH, checkout)}\0${env.GIT_EXEC_PATH}`;
  const known = knownPrograms.get(key);
  const programs = known && existsSync(known) ? known : await git(checkout, ['--exec-path'], { env });
  knownPrograms.set(key, programs);
  return programs;
}

function build(wall: Wall, checkout: string): void {
  for (const dir of [wall.bin, wall.hooks]) rmSync(dir, { recursive: true, force: true });
  for (const dir of [wall.bin, wall.hooks, join(wall.stash, 'refs')]) mkdirSync(dir, { recursive: true });
  for (const [file, text] of configFiles(wall)) writeFileSync(file, text);
  writeFileSync(wall.login, loginScript(wall));
  writeFileSync(join(wall.bin, 'git'), shimScript(wall), { mode: 0o700 });
  writeFileSync(wall.hook, hookScript(wall), { mode: 0o700 });

  for (const name of hookNames(wall, checkout)) symlinkSync(wall.hook, join(wall.hooks, name));
  // What git and its filters look for beside the refs: excludes, large files and keys.
  for (const name of ['info', 'lfs', 'git-crypt']) {
    rmSync(join(wall.stash, name), { recursive: true, force: true });
    const theirs = join(name === 'git-crypt' ? wall.gitDir : wall.commonDir, name);
    if (existsSync(theirs)) symlinkSync(theirs, join(wall.stash, name));
  }
}
