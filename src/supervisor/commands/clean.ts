import { hostsOf, isUp } from '../../core/hosts/lookup.ts';
import { messageOf } from '../../core/problem.ts';
import { unitsWithWorktrees } from '../../core/rules/retirement.ts';
import { oneLine } from '../../core/text.ts';
import { branchHeads } from '../../git/branches.ts';
import { Unreachable } from '../../hosts/interface.ts';
import type { WorktreeRef } from '../../workplace/interface.ts';
import type { Context } from '../context.ts';
import type { Said } from './asker.ts';
import { awaitClean } from './outcomes.ts';

/** Retires the current run's worktrees by its rules, then those that earlier runs left, and says what still takes disk. */
export async function clean(context: Context, ask: () => void): Promise<Said> {
  const { store } = context;
  await context.sites.tried();
  const hadOwn = unitsWithWorktrees(store.run).length > 0;
  const own = await awaitClean(store, ask);
  const names = hostsOf(store.run).flatMap(({ name, kind }) => (kind === 'nomad' ? [] : name));
  const machines = await Promise.all(names.map((name) => cleanMachine(context, name)));
  const earlier = machines.flatMap((machine) => machine.earlier);
  const hadCache = machines.some((machine) => machine.hadCache);
  const taken = machines.flatMap((machine) => machine.taken);
  const lines = [
    ...(hadOwn || earlier.length === 0 ? [own.message] : []),
    ...earlier.map(({ line }) => line),
    ...(hadCache ? ['The cache of setups and checkouts is emptied.'] : []),
    ...(taken.length > 0 ? ['Still on the disk:'] : []),
    ...taken
      .sort((a, b) => b.bytes - a.bytes)
      .map(({ path, bytes }) => `${sizeText(bytes).padStart(9)}  ${oneLine(path, 400)}`),
  ];
  return { status: earlier.some(({ failed }) => failed) ? 1 : own.status, message: lines.join('\n') };
}

async function cleanMachine(context: Context, host: string) {
  const { sites, store } = context;
  const earlier: { line: string; failed?: boolean }[] = [];
  const workplace = isUp(store.run, host) && sites.find(host)?.lasting;
  const unseen = (why: string) => ({
    earlier: [...earlier, { line: oneLine(`${host} is not cleaned: ${why}`, 400), failed: true }],
    hadCache: false,
    taken: [],
  });
  if (!workplace) return unseen('it cannot be reached');
  try {
    for (const worktree of workplace.worktrees()) {
      const { units, dropped, id, hosts } = store.run;
      const owed = [...hosts.leftovers.values()].flatMap((leftover) => leftover.worktree ?? []);
      const isOwn =
        worktree.home === id ||
        [units, dropped].some((each) => each.get(worktree.unit)?.home === worktree.home) ||
        owed.some(({ branch }) => branch === worktree.branch);
      if (!isOwn) earlier.push(await retireEarlier({ ...context, workplace }, worktree));
    }
    const hadCache = await workplace.emptyCache();
    const taken = await workplace.diskTaken();
    return { earlier, hadCache, taken };
  } catch (error) {
    if (error instanceof Unreachable) return unseen(error.why);
    throw error;
  }
}

async function retireEarlier({ paths, store, settings, workplace }: Context, worktree: WorktreeRef) {
  const { baseSha, defaultBranch } = store.run;
  const heads = await branchHeads(paths.root, [defaultBranch, `${worktree.home}/integration`]);
  const kept = await workplace
    .retire({ ...worktree, safe: [baseSha, ...heads.values()], copy: settings.config().copy })
    .catch((error) => ({ why: messageOf(error), failed: true }));
  const how = kept ? `kept, because ${kept.why}` : 'retired';
  return { line: oneLine(`${worktree.unit}, of run ${worktree.home}: ${how}`), failed: kept?.failed };
}

function sizeText(bytes: number): string {
  const [size, unit] =
    bytes >= 2 ** 30 ? [2 ** 30, 'GB'] : bytes >= 2 ** 20 ? [2 ** 20, 'MB'] : [2 ** 10, 'KB'];
  return `${(bytes / size).toFixed(bytes / size < 10 && unit !== 'KB' ? 1 : 0)} ${unit}`;
}
