import type { CommandOf } from '../../core/commands.ts';
import { usesGithub } from '../../core/github/census.ts';
import type { GithubCommand } from '../../core/github/commands.ts';
import { describePost } from '../../core/github/posts.ts';
import { adviceForNoChecks } from '../../core/github/standing.ts';
import { githubNote } from '../../core/github/view.ts';
import { unitOf } from '../../core/lookup.ts';
import type { Run } from '../../core/state.ts';
import { shortSha } from '../../core/text.ts';
import type { Asker, Said } from '../commands/carry-out.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store.ts';

/** A person who comes back to a run meets GitHub as it is now: new rivals, threads and replies are taken in first. */
export async function catchUp(context: Context): Promise<void> {
  if (usesGithub(context.store.run)) await (await import('./persist.ts')).pollNow(context);
}

export async function carryOutGithub(
  context: Context,
  command: GithubCommand | CommandOf<'merge'>,
  { put }: Asker,
): Promise<Said> {
  const { store } = context;
  if (command.type === 'import') {
    const { importIssues } = await import('./importing.ts');
    return said(await importIssues(context, command));
  }
  if (command.type === 'merge') await catchUp(context);
  put(command);
  switch (command.type) {
    case 'freeze':
      return said(
        command.on ? 'New pull requests are frozen. Reviews go on.' : 'New pull requests may be opened.',
      );
    case 'merge':
      return awaitMerge(store, command.unit);
    case 'assist':
      return said(
        `The rival of ${command.unit} is to be reviewed.\nFor any comment that comes of it: panefleet drafts`,
      );
    case 'follow-up':
      return said(`The threads on the pull request of ${command.unit} go to its next builder.`);
    case 'alternative': {
      const frozen = store.run.github.frozen
        ? '\nNew pull requests are still frozen, until: panefleet unfreeze'
        : '';
      return said(`The directive is recorded: ${command.unit} may open a cross-linked alternative.${frozen}`);
    }
    case 'post':
      return command.yes ? awaitPosts(store, command.unit) : said('Discarded. Nothing was posted.');
    case 'ask-issue':
      return awaitPosts(store, command.unit);
  }
}

const said = (message: string): Said => ({ status: 0, message });

const postsOf = (run: Run, id: string) => unitOf(run, id).github.posts;

/** Waits for GitHub's answer, but not for CI, approvals or a merge queue. */
async function awaitMerge(store: Store, id: string): Promise<Said> {
  await store.until((run) => {
    const unit = run.units.get(id);
    if (unit?.state !== 'merging') return unit?.worktree !== 'retiring';
    return run.github.fault !== null || Boolean(unit.github.pull?.queue);
  });
  const { run } = store;
  const unit = unitOf(run, id);
  if (unit.mergeCommit)
    return { status: 0, message: `${id} is merged into ${run.base} at ${shortSha(unit.mergeCommit)}.` };
  if (unit.park || unit.state === 'rejected') {
    return { status: 1, message: `${id} is not merged, but ${unit.state}.\nFor why: panefleet status ${id}` };
  }
  const why = run.github.fault?.text ?? githubNote(run, unit) ?? `it is ${unit.state}`;
  const next = ['This head is merged by itself when it can be.', adviceForNoChecks(unit)];
  return {
    status: 3,
    message: `${id} is not merged yet: ${why}\n${next.join(' ').trim()}`,
  };
}

async function awaitPosts(store: Store, id: string): Promise<Said> {
  const earlier = new Set(
    postsOf(store.run, id).flatMap(({ key, state }) => (state === 'posted' ? key : [])),
  );
  const due = (run: Run) => (run.units.get(id)?.github.posts ?? []).filter(({ state }) => state === 'due');
  const keys = due(store.run).map(({ key }) => key);
  const held = (run: Run) =>
    run.github.fault?.text ??
    (run.github.frozen && due(run).every(({ kind }) => kind === 'pull') && 'New pull requests are frozen.');
  await store.until((run) => due(run).length === 0 || Boolean(held(run)));

  const { run } = store;
  const posted = postsOf(run, id).filter(({ key, state }) => state === 'posted' && !earlier.has(key));
  if (due(run).length > 0)
    return { status: 3, message: `${held(run)}\nIt is posted by itself when it can be.` };
  if (posted.length < keys.length)
    return { status: 1, message: `It was not posted.\nFor why: panefleet tail` };
  return { status: 0, message: posted.map((post) => `Posted ${describePost(post)}.`).join('\n') };
}
