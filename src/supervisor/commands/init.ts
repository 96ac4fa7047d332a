import { appendFileSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { modeOf } from '../../core/delivery/modes.ts';
import type { RunStarted } from '../../core/events.ts';
import { newRun } from '../../core/evolve/evolve.ts';
import { badInput, messageOf, refused } from '../../core/problem.ts';
import { describeFound } from '../../core/project.ts';
import { namesOf } from '../../core/queue/batches.ts';
import { carryOver } from '../../core/rules/carry-over.ts';
import { requireId } from '../../core/rules/ids.ts';
import { changedCap, DEFAULT_CAP, isSameCap } from '../../core/rules/slots.ts';
import type { Run } from '../../core/state.ts';
import { beginStep } from '../../core/step.ts';
import { counted, shortSha } from '../../core/text.ts';
import { branchHeads } from '../../git/branches.ts';
import { checkGit } from '../../git/version.ts';
import { readHeader } from '../../ledger/read.ts';
import { writeCap } from '../../ledger/write-cap.ts';
import { storeFile } from '../../storage/files.ts';
import { createJournal } from '../../storage/journal.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import type { Services } from '../context.ts';
import { remoteBase } from '../github/base.ts';
import { isCutOff } from '../hosts/lookup.ts';
import { type Init, mergedElsewhere } from './base.ts';
import { localBase } from './local-base.ts';

/**
 * Checks all that can be checked and makes BASE, then returns the function that starts the run. That
 * one does not wait, so nothing can happen to the old run while its units are carried over.
 */
export async function planRun(
  services: Services,
  init: Init,
  old: Run | null,
): Promise<(cause?: string) => string> {
  const { paths, settings } = services;
  await checkGit();
  const { config, take } = settings.afresh(init.byCoordinator);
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

  const { delivery } = config;
  const wanted = { ...init, base: init.base ?? adopted?.base ?? undefined };
  const { baseSha, ...branches } = modeOf({ delivery }).ownsBase
    ? await localBase(paths, id, wanted, old, adopted?.forkPoint)
    : await remoteBase(services, wanted, config);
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

  const lacks = old ? await mergedElsewhere(paths, old, baseSha) : [];

  await take(baseSha);

  return (cause) => {
    requireAtRest(old);
    requireWritable(ledger);
    if (adopted && (!adopted.wip || !isSameCap(adopted.wip, cap))) writeCap(ledger, cap);
    const started: RunStarted = { type: 'run-started', start, policy: settings.policy(), cap, baseSha };
    const step = beginStep(newRun(started, Date.now()), Date.now());
    const checks = started.policy.checks
      ? counted(settings.config().checks.length, 'check')
      : 'no checks configured';
    step.log(
      null,
      `run started on ${start.base} at ${shortSha(baseSha)}, with ${delivery} delivery and ${checks}`,
    );
    if (settings.foundChecks()) step.log(null, describeFound(settings.config()));
    if (old) carryOver(step, old, lacks);
    createJournal(paths.journal(id), started, { at: step.now, cause, events: step.events });
    storeFile(paths.current, id);
    return id;
  };
}

export function requireAtRest(run: Run | null): void {
  if (!run || (run.live.size === 0 && !run.landing)) return;
  const busy = new Set([...run.live.values()].map(({ unit }) => unit));
  const away = [...run.live.values()].find((attempt) => isCutOff(run, attempt))?.host;
  if (away)
    throw refused(
      `Run ${run.id} has live panes on ${away}, which cannot be reached.\nWait for it, or: panefleet give-up --host ${away}`,
    );
  throw refused(
    `Run ${run.id} has live panes or a merge under way (${[...busy].join(', ') || namesOf(run, run.landing?.merges ?? [])}).\nClose them first: panefleet stop`,
  );
}

function requireWritable(ledger: string): void {
  try {
    mkdirSync(dirname(ledger), { recursive: true });
    appendFileSync(ledger, '');
  } catch (error) {
    throw badInput(`The ledger cannot be written: ${messageOf(error)}\nGive another place with --ledger.`);
  }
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
