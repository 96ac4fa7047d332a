import { branchPrefix, patternedBranch } from '../../core/lookup.ts';
import { badInput } from '../../core/problem.ts';
import { fenced, join, section } from '../../core/prompts/parts.ts';
import { oneLine } from '../../core/text.ts';
import { findCommit, isBranchName } from '../../git/branches.ts';
import { mergeBase } from '../../git/history.ts';
import { messagesOf } from '../../git/messages.ts';
import { fetchRef, listRemotes } from '../../git/remotes.ts';
import { markerOf } from '../../storage/places.ts';
import type { Context } from '../context.ts';
import { settingOf } from '../context.ts';
import { repositoryIn } from '../github/remotes.ts';

const MOST_MESSAGES = 30;

/** The head of a branch or pull request, where it left BASE, and a task made of what its commits say. */
export async function findAdopted(
  context: Context,
  name: string,
  cwd: string,
): Promise<{ sha: string; startSha: string; prompt: string }> {
  const { root } = context.paths;
  const { baseSha, base } = context.store.run;
  const sha = await headNamed(context, name, cwd);
  const startSha = await mergeBase(root, sha, baseSha);
  if (!startSha) throw badInput(`${name} shares no history with ${base}.`);
  if (startSha === sha) throw badInput(`${base} has all of ${name} already, so there is nothing to adopt.`);
  const messages = (await messagesOf(root, sha, [baseSha]))
    .slice(0, MOST_MESSAGES)
    .reverse()
    .map(({ text }) => text.trim());
  const said = section(`What the commits of ${oneLine(name)} say`, fenced(messages.join('\n\n')));
  return {
    sha,
    startSha,
    prompt: join(
      messages[0]?.split('\n', 1)[0] || name,
      'The task is the change that these commits make.',
      said,
    ),
  };
}

async function headNamed({ paths, settings }: Context, name: string, cwd: string): Promise<string> {
  const [, repository, number] =
    /^(?:#?|https?:\/\/[^/]+\/([^/]+\/[^/]+)\/pull\/)(\d+)(?:[/?#].*)?$/.exec(name) ?? [];
  const local = (number === undefined || /^\d/.test(name)) && (await findCommit(cwd, name));
  if (local) return local;
  const remotes = await listRemotes(paths.root);
  const remote = remotes.find(({ name, url }) =>
    repository
      ? repositoryIn(url)?.toLowerCase() === repository.toLowerCase()
      : name === settings.config().github.remote,
  );
  if (repository && !remote)
    throw badInput(
      `No remote of this repository is ${repository}.\nAdd it with git remote add, and try again.`,
    );
  const branch = remote && name.startsWith(`${remote.name}/`) ? name.slice(remote.name.length + 1) : name;
  const ref = number ? `refs/pull/${number}/head` : (await isBranchName(paths.root, branch)) && branch;
  const sha =
    remote &&
    ref &&
    (await fetchRef(paths.root, remote.name, ref, { env: settings.latest(), timeoutMs: 5 * 60_000 }));
  if (sha) return sha;
  throw badInput(
    `"${oneLine(name, 200)}" is no branch, commit or pull request here${remote ? ` or on ${remote.name}` : ''}.`,
  );
}

/** No builder will make this worktree, and the person wants to try the work and mend it by hand. */
export async function checkOutAdopted(context: Context, unit: string, sha: string): Promise<void> {
  const { paths, store, workplace } = context;
  const { id: run } = store.run;
  const key = `${unit}.adopted`;
  const ref = { run, key, marker: markerOf(paths, { key, reservedAt: Date.now() }) };
  const setting = {
    ...settingOf({ ...context, signal: new AbortController().signal, logs: [] }, null),
    unit,
  };
  const worktree = {
    home: run,
    unit,
    branch: patternedBranch(store.run, unit) ?? branchPrefix(run) + unit,
    first: true,
  };
  const { path } = await workplace.checkout({ key, sha, worktree }, setting);
  // A setup that fails here fails in verification too, which says why.
  await workplace.setUp({ ...ref, cwd: path }, setting).finally(() => workplace.close(ref));
}
