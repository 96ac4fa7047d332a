import { existsSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { CommandOf } from '../../core/commands.ts';
import type { RunStarted } from '../../core/events.ts';
import { newRun } from '../../core/evolve/evolve.ts';
import { badInput, refused } from '../../core/problem.ts';
import { carryOver } from '../../core/rules/carry-over.ts';
import { requireId } from '../../core/rules/ids.ts';
import { changedCap, DEFAULT_CAP, describeCap } from '../../core/rules/slots.ts';
import type { Run } from '../../core/state.ts';
import { beginStep } from '../../core/step.ts';
import { counted, shortSha } from '../../core/text.ts';
import {
  branchHead,
  branchHeads,
  defaultBranch,
  ensureBranch,
  findCommit,
  isAncestor,
  isBranchName,
  resolveCommit,
} from '../../git/branches.ts';
import { readHeader } from '../../ledger/read.ts';
import { writeCap } from '../../ledger/write-cap.ts';
import type { Host } from '../context.ts';
import { replaceFile } from '../files.ts';
import { remoteBase } from '../github/base.ts';
import { createJournal } from '../journal.ts';
import type { FleetPaths } from '../paths.ts';

/** `cwd` is where the command was typed. */
export type Init = Omit<CommandOf<'init'>, 'type'> & { cwd: string };
export type Base = { base: string; baseSha: string; defaultBranch: string };

/**
 * Checks all that can be checked and makes BASE, then returns the function that starts the run. That
 * one does not wait, so nothing can happen to the old run while its units are carried over.
 */
export async function planRun(
  host: Host,
  init: Init,
  old: Run | null,
): Promise<(request?: string) => string> {
  const { paths, settings } = host;
  settings.startAfresh();
  const problem = settings.problem();
  if (problem) throw badInput(problem);
  const named = init.ledger ?? (init.run === undefined ? undefined : usualLedger(paths, init.run));
  if (init.run !== undefined) requireId('run', init.run);
  const adopted = named && existsSync(named) && statSync(named).size > 0 ? readHeader(named) : null;
  if (adopted && init.run !== undefined && adopted.run !== init.run) {
    throw badInput(
      `${named} is the ledger of run ${adopted.run}, not of ${init.run}.\nLeave out --run, or give another --ledger.`,
    );
  }
  const id = adopted?.run ?? init.run ?? (await unusedId(paths));
  requireId('run', id);
  if (existsSync(paths.journal(id)))
    throw refused(`This repository has had a run ${id} already.\nName a new one: panefleet init --run ID`);

  const { delivery } = settings.config();
  const wanted = { ...init, base: init.base ?? adopted?.base ?? undefined };
  const { baseSha, ...branches } =
    delivery === 'local'
      ? await localBase(paths, id, wanted, adopted?.forkPoint)
      : await remoteBase(host, wanted);
  const ledger = named ?? usualLedger(paths, id);
  const cap = changedCap(adopted?.wip ?? DEFAULT_CAP, init);
  const t0 = adopted?.t0 ?? new Date().toISOString().replace(/\.\d+/, '');
  const start = {
    id,
    ledger: relative(paths.root, ledger),
    ...branches,
    forkPoint: baseSha,
    t0,
    source: adopted?.source ?? 'manual',
    delivery,
  };

  const lacks = delivery === 'local' && old ? await lackedBy(baseSha, old, paths) : new Set<string>();

  return (request) => {
    requireAtRest(old);
    if (adopted && (!adopted.wip || describeCap(adopted.wip) !== describeCap(cap))) writeCap(ledger, cap);
    const started: RunStarted = { type: 'run-started', start, policy: settings.policy(), cap, baseSha };
    const step = beginStep(newRun(started, Date.now()), Date.now());
    const checks = started.policy.checks
      ? counted(settings.config().checks.length, 'check')
      : 'no checks configured';
    step.log(
      null,
      `run started on ${start.base} at ${shortSha(baseSha)}, with ${delivery} delivery and ${checks}`,
    );
    if (old) carryOver(step, old, lacks);
    createJournal(paths.journal(id), started, { at: step.now, request, events: step.events });
    replaceFile(paths.current, id);
    return id;
  };
}

export function requireAtRest(run: Run | null): void {
  if (!run || (run.live.size === 0 && !run.landing)) return;
  const busy = new Set([...run.live.values()].map(({ unit }) => unit));
  throw refused(
    `Run ${run.id} has live panes or a merge under way (${[...busy].join(', ') || run.landing?.unit}).\nClose them first: panefleet stop`,
  );
}

async function localBase(
  { root, checkouts }: FleetPaths,
  id: string,
  { base = `${id}/integration`, from, cwd }: Init,
  forkPoint?: string | null,
): Promise<Base> {
  // The HEAD of a unit's worktree is unreviewed work, so only --from makes it a start.
  const here = from === undefined && cwd.startsWith(`${checkouts('')}/`) ? root : cwd;
  const [fromSha, main, valid, existing] = await Promise.all([
    resolveCommit(here, from ?? 'HEAD'),
    defaultBranch(root),
    isBranchName(root, base),
    branchHead(root, base),
  ]);
  if (!valid) throw badInput(`"${base}" is not a valid branch name.\nGive another with --base.`);
  if (base === main) {
    throw refused(
      `Under local delivery BASE cannot be the default branch, ${main}.\nLeave out --base; panefleet promote brings the work to ${main}.`,
    );
  }
  if (from !== undefined && existing && existing !== fromSha) {
    throw refused(
      `The branch ${base} exists already, at ${shortSha(existing)} and not at ${from}.\nLeave out --from, or give another --base.`,
    );
  }
  if (existing) return { base, baseSha: existing, defaultBranch: main };
  if (await findCommit(root, base)) {
    throw badInput(
      `${base} is no local branch, and one of that name would hide it.\nTo start from it: panefleet init --from ${base}`,
    );
  }
  // As with git switch, the name of a remote's branch means that branch.
  const implied = async () =>
    (await findCommit(root, `refs/remotes/origin/${base}`)) ?? (forkPoint && findCommit(root, forkPoint));
  const sha = (from === undefined && (await implied())) || fromSha;
  return { base, baseSha: await ensureBranch(root, base, sha), defaultBranch: main };
}

/** Which of the old run's merges, and of the commits that its units started from, the new BASE does not have. */
async function lackedBy(baseSha: string, old: Run, { root }: FleetPaths): Promise<Set<string>> {
  // A commit that git has pruned since is not in BASE either.
  const has = (sha: string) => isAncestor(root, sha, baseSha).catch(() => false);
  const lacks = new Set<string>();
  if (old.delivery !== 'local' || (await has(old.baseSha))) return lacks;
  const commits = [...old.units.values()].flatMap(
    ({ mergeCommit, startSha }) => mergeCommit ?? startSha ?? [],
  );
  for (const sha of new Set(commits)) if (!(await has(sha))) lacks.add(sha);
  return lacks;
}

/** Today's date, with a number after it if a run, a ledger or a branch has that name. */
async function unusedId(paths: FleetPaths): Promise<string> {
  const today = new Date().toISOString().slice(0, 10);
  for (let number = 1; ; number++) {
    const id = number === 1 ? today : `${today}-${number}`;
    if (existsSync(paths.run(id)) || existsSync(usualLedger(paths, id))) continue;
    if ((await branchHeads(paths.root, [id, `panefleet/${id}`])).size === 0) return id;
  }
}

const usualLedger = ({ root }: FleetPaths, id: string): string => join(root, 'ledgers', `${id}.md`);
