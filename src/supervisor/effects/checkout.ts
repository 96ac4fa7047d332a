import { relative } from 'node:path';
import { unitOf } from '../../core/lookup.ts';
import { Problem } from '../../core/problem.ts';
import { describeFailure, failureIn } from '../../core/ran.ts';
import type { Attempt } from '../../core/state.ts';
import { gitIdentity } from '../../git/identity.ts';
import type { CheckoutSpec, Setting } from '../../workplace/interface.ts';
import { type Context, type Job, refOf, withheldNote, worktreeRef } from '../context.ts';
import { isRemote } from '../hosts/site.ts';
import { goOnFromLastJob } from '../hosts/unfinished.ts';
import { checkOutThere } from '../hosts/worktrees.ts';

/** `log` is relative to the fleet's folder. The message names no checkout, so that equal failures read alike. */
export class SetupFailure extends Problem {
  constructor(
    message: string,
    readonly log: string,
  ) {
    super(1, message);
  }
}

/** Makes or finds the folder that an attempt works in, with its copies and its setup. */
export async function prepareCheckout(context: Job, attempt: Attempt, setting: Setting): Promise<string> {
  const { store, workplace } = context;
  const { key, sha } = attempt;
  const spec = sha === null ? await worktreeSpec(context, attempt) : { key, sha, worktree: null };
  const { worktree } = spec;
  const { path, isNew, warnings } = await (worktree && isRemote(workplace)
    ? checkOutThere(context, workplace, { ...spec, worktree }, setting)
    : workplace.checkout(spec, setting));
  if (worktree) store.feed({ type: 'worktree-made', attempt: attempt.key });
  for (const text of warnings) store.feed({ type: 'noted', unit: attempt.unit, text });
  const failure =
    isNew && failureIn(await workplace.setUp({ ...refOf(context, attempt), cwd: path }, setting));
  if (!failure && worktree) await goOnFromLastJob(context, unitOf(store.run, attempt.unit));
  if (!failure) return path;
  const what = describeFailure({ ...failure, tail: failure.tail.replaceAll(path, '.') });
  throw new SetupFailure(
    what + withheldNote(context, attempt.unit, failure),
    relative(context.paths.state, failure.log),
  );
}

async function worktreeSpec(context: Context, attempt: Attempt): Promise<CheckoutSpec> {
  const { paths, settings, store } = context;
  // The start is journalled before the branch is cut, so that a second try after a crash cuts the same one.
  if (!unitOf(store.run, attempt.unit).startSha) {
    const author = await gitIdentity(paths.root, settings.env(attempt.unit));
    store.feed({ type: 'start-chosen', attempt: attempt.key, startSha: store.run.baseSha, author });
  }
  const unit = unitOf(store.run, attempt.unit);
  const sha = unit.head?.sha ?? unit.startSha ?? store.run.baseSha;
  return { key: attempt.key, sha, worktree: { ...worktreeRef(unit), first: unit.worktree === 'none' } };
}
