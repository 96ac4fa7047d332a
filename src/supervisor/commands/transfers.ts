import type { CommandOf } from '../../core/commands.ts';
import { branchOf, builderOf } from '../../core/lookup.ts';
import { badInput, failed, refused } from '../../core/problem.ts';
import { mergingTask } from '../../core/prompts/merging.ts';
import { whyMergesWait } from '../../core/queue/order.ts';
import { type Incoming, requireOwnBase, resolverOf, targetFor } from '../../core/queue/transfers.ts';
import type { Transfer } from '../../core/records.ts';
import { numbered } from '../../core/rules/ids.ts';
import type { Run } from '../../core/state.ts';
import { counted, oneLine, shortSha } from '../../core/text.ts';
import { branchHead, isAncestor, isBranchName } from '../../git/branches.ts';
import { tieBetween, withKin } from '../../git/ties.ts';
import { commitsBetween } from '../../git/upstream.ts';
import type { Context } from '../context.ts';
import { type Asker, done, type Said } from './asker.ts';
import { behindRemote, incoming, listed } from './incoming.ts';
import { taskFrom } from './tasks.ts';

export async function syncBase(context: Context, command: CommandOf<'sync'>, { by }: Asker): Promise<Said> {
  const { paths, store } = context;
  requireOwnBase(store.run);
  const branch = await otherBranch(context, targetFor(store.run, command.from, '--from'));
  const heads = await incoming(context, branch, command.remote ?? false);
  const shas = heads.map(({ sha }) => sha);
  const commits = shas.length > 0 ? await commitsBetween(paths.root, shas, [store.run.baseSha]) : [];
  const behind = command.remote ? [] : await behindRemote(paths.root, branch, store.run.baseSha);
  const saying = (said: Said, ...more: string[]): Said => ({
    ...said,
    message: [said.message, ...more, ...behind].join('\n'),
  });

  const last = heads.at(-1);
  if (!last) return saying(done(`${store.run.base} has all of ${branch} already.`));
  if (command.look)
    return saying(
      done(`${store.run.base} would get ${counted(commits.length, 'commit')} from ${last.branch}:`),
      ...listed(commits),
    );
  const said = await bringIn(context, heads, by);
  return said.status === 0 ? saying(said, ...listed(commits)) : said;
}

/** Puts each head through the merge queue, up to the first that does not land. A conflict goes to a builder. */
export async function bringIn(context: Context, heads: Incoming[], by: string): Promise<Said> {
  const { store } = context;
  const isOver = (run: Run): boolean => !run.sync || whyMergesWait(run) !== null;
  for (const head of heads) {
    await store.until(isOver);
    store.feed({ type: 'command', command: { type: 'sync', ...head }, by });
    await store.until(isOver);
    const { sync, synced } = store.run;
    if (sync) return { status: 3, message: `The sync waits: ${whyMergesWait(store.run)}.` };
    if (synced?.kind === 'done') continue;
    const failure = `Not synced, and BASE is as it was: ${synced?.text}`;
    if (synced?.conflicts) return { status: 1, ...handOver(context, head, synced.conflicts, by, failure) };
    const task = `Merge ${head.sha} (${head.branch}), and make the checks pass`;
    return {
      status: 1,
      message: `${failure}\nMend ${head.branch}, or have a builder try: panefleet do "${task}"`,
    };
  }
  return done(`${store.run.synced?.text}.`);
}

export async function askToPromote(
  context: Context,
  command: CommandOf<'promote'>,
  asker: Asker,
): Promise<Said> {
  const { paths, store } = context;
  requireOwnBase(store.run);
  const into = await otherBranch(context, targetFor(store.run, command.into, '--into'));
  // One that is under way is of an earlier BASE.
  await store.until((run) => !run.promotion);
  const head = await branchHead(paths.root, into);
  if (!head) throw refused(`There is no local branch ${into}.\nCreate it, or name another with --into.`);
  const { base, baseSha, cutFrom, forkPoint } = store.run;
  if (cutFrom === undefined && !command.into && !(await isAncestor(paths.root, forkPoint, head)))
    throw badInput(
      `${base} was cut from ${shortSha(forkPoint)}, which ${into} does not have.\nName the branch with --into.`,
    );
  const tie = await tieBetween(paths.root, into, baseSha, head);
  const commits = await commitsBetween(paths.root, [baseSha], [head, ...(tie ? [tie.promoted] : [])]);
  if (command.look && commits.length === 0) return done(`${into} has all of ${base} already.`);
  if (command.look)
    return done(
      [`${into} would get ${counted(commits.length, 'commit')} from ${base}:`, ...listed(commits)].join('\n'),
    );

  await store.until((run) => !run.promotion);
  asker.put({ type: 'promote', into });
  await store.until((run) => !run.promotion);
  const { kind, text, conflicts }: Transfer = store.run.promoted ?? {
    kind: 'failed',
    text: 'Nothing was promoted.',
  };
  if (conflicts) {
    const merges = { branch: into, sha: await withKin(paths.root, head, tie) };
    const { message, about } = handOver(context, merges, conflicts, asker.by, text);
    return { status: 3, message: `${message} Promote again after that.`, about };
  }
  if (kind !== 'done') throw { refused, failed }[kind](text);
  return done([`${text}.`, ...listed(commits)].join('\n'));
}

/** Adds the unit that merges a conflicting head, unless one is at that already. */
function handOver({ paths, store }: Context, merges: Incoming, files: string[], by: string, failure: string) {
  const { run } = store;
  const earlier = resolverOf(run);
  const unit = earlier?.id ?? numbered(run, `merge-${merges.branch.replace(/[^\w-]+/g, '-')}`.slice(0, 56));
  if (!earlier) {
    const task = {
      ...taskFrom(paths, mergingTask(merges, files)),
      given: [],
      fix: false,
      verification: [],
      merges,
    };
    const dispatch = Boolean(builderOf(run, { agent: null }));
    store.feed({ type: 'command', command: { type: 'add', unit, after: [], task, dispatch }, by });
  }
  const how = earlier
    ? `${unit} is ${earlier.state}, and merges ${earlier.task.merges?.branch} first`
    : `A builder resolves that as the unit ${unit}`;
  return {
    message: `${failure}\n${how}. It is verified, reviewed and merged like any other.`,
    about: [unit],
  };
}

async function otherBranch({ paths, store: { run } }: Context, name: string): Promise<string> {
  if (!(await isBranchName(paths.root, name)))
    throw badInput(`"${oneLine(name, 200)}" is not the name of a branch.`);
  const unit = [...run.units.values(), ...run.dropped.values()].find((each) => branchOf(each) === name);
  if (unit)
    throw badInput(`${name} is the branch of the unit ${unit.id}, which reaches BASE by review alone.`);
  if (name === run.base) throw badInput(`${name} is BASE itself.\nName the other branch.`);
  return name;
}
