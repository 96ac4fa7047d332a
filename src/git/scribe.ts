import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { failed, messageOf } from '../core/problem.ts';
import { oneLine } from '../core/text.ts';
import type { Identity } from './identity.ts';
import { commitTree } from './merge.ts';
import { NO_HOOKS } from './no-hooks.ts';
import { askGit, git, nulSeparated, tryGit } from './run.ts';
import type { GitOptions } from './spawn.ts';
import { inTemporaryFolder } from './temporary.ts';

/** `messages` are wordings of it, the best first. */
export type Draft = {
  tree: string;
  parents: string[];
  messages: string[];
  author?: Identity & { date: string };
};

export type Scribe = {
  /** Whether the repository's config asks for a history with no merge commits. */
  wantsLine: boolean;
  /** Makes a commit as the user's git would accept it. Throws if it would not. */
  commit(draft: Draft): Promise<string>;
};

/** A hook or a key that waits for a person must not hold the queue. */
const PATIENCE_MS = 2 * 60_000;
const OTHER_REPOSITORY = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE)$/;

/** Reads the rules of the user's checkout for commits that are to reach `branch`. `keepAs` is as for `commitTree`. */
export async function scribeFor(
  root: string,
  {
    branch,
    keepAs,
    ...given
  }: { branch: string | null; keepAs: string } & Pick<GitOptions, 'env' | 'signal'>,
): Promise<Scribe> {
  const env = Object.fromEntries(
    Object.entries(given.env ?? {}).filter(([name]) => !OTHER_REPOSITORY.test(name)),
  );
  const options = { env, signal: given.signal, timeoutMs: PATIENCE_MS };
  const keys = '^(commit\\.gpgsign|merge\\.ff|branch\\..*\\.mergeoptions)$';
  const entries = nulSeparated((await askGit(root, ['config', '-z', '--get-regexp', keys], options)) ?? '');
  // A key with no value is true.
  const config = new Map(
    entries.map((entry) => [entry.split('\n', 1)[0], /\n(.*)/s.exec(entry)?.[1] ?? 'true']),
  );
  const isJudged = await hasHook(root, options);
  const sign = /^(true|yes|on|1)$/i.test(config.get('commit.gpgsign') ?? '');
  return {
    wantsLine:
      config.get('merge.ff') === 'only' ||
      /--(ff-only|squash)\b/.test(config.get(`branch.${branch}.mergeoptions`) ?? ''),
    async commit({ tree, parents, messages, author }) {
      const message = isJudged ? await acceptedMessage(root, messages, options) : (messages[0] ?? '');
      const by = author && {
        GIT_AUTHOR_NAME: author.name,
        GIT_AUTHOR_EMAIL: author.email,
        GIT_AUTHOR_DATE: author.date,
      };
      const wanted = { message, keepAs, sign, options: { ...options, env: { ...env, ...by } } };
      return commitTree(root, tree, parents, wanted).catch((error) => {
        throw sign
          ? failed(`commit.gpgSign is set, and signing failed: ${oneLine(messageOf(error), 400)}`)
          : error;
      });
    },
  };
}

/**
 * The first message that the commit-msg hook lets through, as the hook leaves it. It runs in the user's checkout: there
 * it is their own code with its tools installed, and anywhere else it could be an agent's.
 */
function acceptedMessage(root: string, messages: string[], options: GitOptions): Promise<string> {
  return inTemporaryFolder(async (folder) => {
    const file = join(folder, 'COMMIT_EDITMSG');
    let refusal: string | undefined;
    const env = { ...options.env, GIT_INDEX_FILE: join(folder, 'index') };
    await hideEdits(root, { ...options, env });
    for (const message of new Set(messages)) {
      writeFileSync(file, `${message.trim()}\n`);
      const { status, stdout, stderr } = await runHook(root, file, { ...options, env });
      if (status === 0) return readFileSync(file, 'utf8');
      refusal ??= `"${oneLine(message, 100)}": ${oneLine(stdout + stderr, 400)}`;
    }
    throw failed(`the commit-msg hook refuses every message for it, such as ${refusal}`);
  });
}

/**
 * Fills the hook's own index with HEAD, and has git look at none of its files. A hook such as pre-commit's would
 * otherwise take the user's unstaged edits away while it runs, and lose them if it is ended.
 */
async function hideEdits(root: string, options: GitOptions): Promise<void> {
  const plain = [
    ...NO_HOOKS,
    ...['core.splitIndex', 'core.fsmonitor', 'index.sparse'].flatMap((key) => ['-c', `${key}=false`]),
  ];
  await git(root, [...plain, 'read-tree', 'HEAD'], options);
  const input = await git(root, [...plain, 'ls-files', '-z'], options);
  // With the first mark alone, a sparse checkout would look at the files that are there after all.
  for (const mark of ['--skip-worktree', '--assume-unchanged'])
    await git(root, [...plain, 'update-index', mark, '-z', '--stdin'], { ...options, input });
}

/** From 2.54 git's config can name hooks too. */
async function hasHook(root: string, options: GitOptions): Promise<boolean> {
  const [file, named] = await Promise.all([
    git(root, ['rev-parse', '--path-format=absolute', '--git-path', 'hooks/commit-msg'], options),
    askGit(root, ['config', '--get-regexp', '^hook\\..*\\.event$', '^commit-msg$'], options),
  ]);
  return named !== null || existsSync(file);
}

/** Before 2.36 git has no command for this. */
const BY_ITS_FILE =
  'alias.run-commit-msg=!h=$(git rev-parse --git-path hooks/commit-msg); [ ! -x "$h" ] || exec "$h"';

async function runHook(root: string, file: string, options: GitOptions) {
  const result = await tryGit(root, ['hook', 'run', '--ignore-missing', 'commit-msg', '--', file], options);
  if (!result.stderr.includes("'hook' is not a git command")) return result;
  return tryGit(root, ['-c', BY_ITS_FILE, 'run-commit-msg', file], options);
}
