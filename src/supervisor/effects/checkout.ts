import { branchOf, unitOf } from '../../core/lookup.ts';
import { failed } from '../../core/problem.ts';
import type { Attempt } from '../../core/state.ts';
import { branchHead } from '../../git/branches.ts';
import { checkCopySources } from '../../git/copies.ts';
import { gitIdentity } from '../../git/identity.ts';
import { openThrowaway } from '../../git/throwaway.ts';
import { ensureWorktree, markSetUp } from '../../git/worktree.ts';
import { markerOf, throwawayOf, worktreeOf } from '../../storage/places.ts';
import type { Context } from '../context.ts';
import { describeFailure, failureIn, runLines, shellLines } from './lines.ts';

/** Makes or finds the folder that an attempt works in, with its copies and its setup. */
export async function prepareCheckout(
  context: Context,
  attempt: Attempt,
  signal: AbortSignal,
): Promise<string> {
  const { paths, settings, store } = context;
  const { copy, setup } = settings.config();
  checkCopySources(paths, copy);
  const { path, isNew, warnings } =
    attempt.sha === null
      ? await unitWorktree(context, attempt, signal)
      : {
          ...(await openThrowaway(paths, {
            path: throwawayOf(paths, attempt.key),
            sha: attempt.sha,
            copy,
            signal,
          })),
          isNew: true,
        };
  for (const text of warnings) store.feed({ type: 'noted', unit: attempt.unit, text });
  if (!isNew) return path;

  const where = {
    cwd: path,
    marker: markerOf(paths, attempt),
    unit: attempt.unit,
    name: `${attempt.key}.setup`,
  };
  const failure = failureIn(await runLines(context, shellLines('setup', setup), where, signal));
  if (failure) throw failed(describeFailure(failure));
  if (attempt.sha === null) markSetUp(path);
  return path;
}

async function unitWorktree(context: Context, attempt: Attempt, signal: AbortSignal) {
  const { paths, settings, store } = context;
  const unit = () => unitOf(store.run, attempt.unit);
  const first = unit().worktree === 'none';
  // The start is journalled before the branch is cut, so that a second try after a crash cuts the same one.
  if (!unit().startSha) {
    const [startSha, author] = await Promise.all([
      baseHead(context),
      gitIdentity(paths.root, settings.env(attempt.unit)),
    ]);
    store.feed({ type: 'start-chosen', attempt: attempt.key, startSha, author });
  }
  const worktree = await ensureWorktree(paths, {
    path: worktreeOf(paths, unit()),
    branch: branchOf(unit()),
    sha: unit().head?.sha ?? unit().startSha ?? store.run.baseSha,
    first,
    copy: settings.config().copy,
    signal,
  });
  store.feed({ type: 'worktree-made', attempt: attempt.key });
  return worktree;
}

/** Where BASE really stands. Under local delivery a person may have moved it. */
export async function baseHead({ paths, store }: Context): Promise<string> {
  const { delivery, base, baseSha } = store.run;
  return (delivery === 'local' && (await branchHead(paths.root, base))) || baseSha;
}
