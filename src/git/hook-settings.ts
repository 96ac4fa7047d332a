import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../core/words.ts';
import { findProgram } from '../files/find-program.ts';
import type { Repository } from './repository.ts';
import { askGit, nulSeparated } from './run.ts';
import { gitVariablesOf } from './variables.ts';

type Entry = [key: string, value: string];

/** A launch needs the answer twice, and a run makes many checkouts a second. */
const FRESH_MS = 2000;
/** With any of these, another checkout may have other settings than the user's. */
const BY_CHECKOUT = 'includeif\\.|extensions\\.worktreeconfig$';
const FINDS_CONFIG = /^(HOME|XDG_CONFIG_HOME|GIT_CONFIG_\w+)$/;

let known: { of: string; at: number; entries: Promise<Entry[]> } | undefined;

/** What git's config says of hooks in the user's checkout, for someone with these variables. The last entry of a key counts. */
export async function hookSettings({ root, commonDir }: Repository, shell: Env): Promise<Entry[]> {
  const of = JSON.stringify([
    root,
    statSync(join(commonDir, 'config')).ctimeMs,
    findProgram('git', shell.PATH),
    Object.entries(shell).filter(([name]) => FINDS_CONFIG.test(name)),
  ]);
  if (known?.of !== of || performance.now() - known.at > FRESH_MS)
    known = { of, at: performance.now(), entries: ask(root, shell) };
  return known.entries;
}

/** `core.hooksPath` in one of our checkouts, if it is set. It may be relative to that. */
export async function hooksPathIn(repo: Repository, checkout: string, env: Env): Promise<string | null> {
  const entries = await hookSettings(repo, env);
  const path = entries.findLast(([key]) => key === 'core.hookspath')?.[1] ?? null;
  const mayDiffer = entries.some(([key]) => new RegExp(`^(${BY_CHECKOUT})`).test(key));
  // Git expands `~user`, `%(prefix)` and `:(optional)`.
  if (!mayDiffer && !/^[~%:]/.test(path ?? '')) return path;
  return askGit(checkout, ['config', '--type=path', 'core.hooksPath'], { env });
}

async function ask(root: string, shell: Env): Promise<Entry[]> {
  const question = ['config', '-z', '--get-regexp', `^(core\\.hookspath$|hook\\.|${BY_CHECKOUT})`];
  const answer = await askGit(root, question, { env: gitVariablesOf(shell) });
  return nulSeparated(answer ?? '').map((entry) => {
    const [key = '', value = ''] = entry.split(/\n(.*)/s);
    return [key, value];
  });
}
