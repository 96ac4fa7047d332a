import type { GithubCommand } from '../../core/delivery/commands.ts';
import { usesGithub } from '../../core/github/census.ts';
import { describePost } from '../../core/github/posts.ts';
import { unitOf } from '../../core/lookup.ts';
import { unhandled } from '../../core/problem.ts';
import type { Run } from '../../core/state.ts';
import { type Asker, done, type Said } from '../commands/asker.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store.ts';

/** A person who comes back to a run meets GitHub as it is now: new rivals, threads and replies are taken in first. */
export async function catchUp(context: Context): Promise<void> {
  if (usesGithub(context.store.run)) await (await import('./persist.ts')).pollNow(context);
}

export async function carryOutGithub(
  context: Context,
  command: GithubCommand,
  { put }: Asker,
): Promise<Said> {
  const { store } = context;
  if (command.type === 'import') {
    const { importIssues } = await import('./importing.ts');
    return done(await importIssues(context, command));
  }

  put(command);
  switch (command.type) {
    case 'freeze':
      return done(
        command.on ? 'New pull requests are frozen. Reviews go on.' : 'New pull requests may be opened.',
      );

    case 'assist':
      return done(
        `The rival of ${command.unit} is to be reviewed.\nFor any comment that comes of it: panefleet drafts`,
      );
    case 'follow-up':
      return done(`The threads on the pull request of ${command.unit} go to its next builder.`);
    case 'alternative': {
      const frozen = store.run.github.frozen
        ? '\nNew pull requests are still frozen, until: panefleet unfreeze'
        : '';
      return done(`The directive is recorded: ${command.unit} may open a cross-linked alternative.${frozen}`);
    }
    case 'post':
      return command.yes ? awaitPosts(store, command.unit) : done('Discarded. Nothing was posted.');
    case 'ask-issue':
      return awaitPosts(store, command.unit);
    default:
      return unhandled(command);
  }
}

const postsOf = (run: Run, id: string) => unitOf(run, id).github.posts;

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
