import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { paneEnvironment } from '../../agents/environment.ts';
import { defaultBuilder } from '../../agents/resolve.ts';
import { sandboxOf } from '../../agents/sandbox/choice.ts';
import { requirePlace } from '../../config/home.ts';
import { readConfig } from '../../config/read.ts';
import { inFolder } from '../../core/in-folder.ts';
import { failed } from '../../core/problem.ts';
import { NO_LINES, withLines } from '../../core/project.ts';
import { oneLine } from '../../core/text.ts';
import type { Env } from '../../core/words.ts';
import { pathsIn } from '../../files/if-there.ts';
import { expandCopies } from '../../git/copies.ts';
import { headState } from '../../git/head.ts';
import { openThrowaway, removeThrowaway } from '../../git/throwaway.ts';
import { confineGit } from '../../git/wall/confine.ts';
import { requirePrivate } from '../../protocol/server-record.ts';
import { linesSandbox } from '../../sandbox/lines.ts';
import { rulesFor } from '../../sandbox/policy.ts';
import { requireSshSigning } from '../../sandbox/signing.ts';
import type { FleetPaths } from '../../storage/paths.ts';

/** Makes a checkout of HEAD as a check gets one, runs git in it behind the walls, and removes it. Nothing of the config's is run. */
export async function tryCheckout(fleet: FleetPaths): Promise<string> {
  const config = inFolder(withLines(readConfig(fleet.home), NO_LINES), fleet.folder);
  requirePlace(fleet);
  requirePrivate(fleet.sockets);
  for (const folder of ['objects', 'refs/heads', 'worktrees', 'panefleet'])
    requireWritable(join(fleet.commonDir, folder));
  requireWritable(join(fleet.root, 'ledgers'));

  const path = join(fleet.checkouts('doctor.lock'), String(process.pid));
  const made = [dirname(path), fleet.checkouts('')].filter((folder) => !existsSync(folder));
  const [{ sha }, copy] = await Promise.all([headState(fleet.root), expandCopies(fleet.root, config.copy)]);
  try {
    const { warnings } = await openThrowaway(fleet, { path, sha, copy });
    const env = await confineGit(
      fleet,
      { checkout: path, branch: null },
      paneEnvironment(process.env as Env, config.passEnv),
    );
    const { around } = linesSandbox(fleet, path, sandboxOf(config, env, null).asked, env);
    const [program = '', ...args] = around([
      '/bin/sh',
      '-c',
      ': >.panefleet-doctor && git status --porcelain >/dev/null',
    ]);
    await promisify(execFile)(program, args, { cwd: path, env }).catch((error) => {
      throw failed(
        `git does not work in a checkout at ${path}: ${oneLine(error.stderr || error.message, 400)}`,
      );
    });
    const builder = config.builder ?? defaultBuilder(env.PATH);
    const asked = builder && sandboxOf(config, env, builder).asked;
    if (asked)
      await requireSshSigning(
        path,
        rulesFor(fleet, { checkout: path, commits: true, write: [], read: [] }, asked, env),
        env,
      );
    return [`one was made in ${fleet.checkouts('')}`, ...warnings].join('\n');
  } finally {
    await removeThrowaway(fleet, path);
    for (const folder of made) if (pathsIn(folder).length === 0 && existsSync(folder)) rmdirSync(folder);
  }
}

function requireWritable(folder: string): void {
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    accessSync(nearest, constants.W_OK | constants.X_OK);
  } catch {
    throw failed(
      `A run has to write to ${nearest}, and you cannot.\nMake it yours, or work in a clone of your own.`,
    );
  }
}
