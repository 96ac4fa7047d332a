import { isSandboxed } from '../agents/sandbox/choice.ts';
import { wasAtWork } from '../core/config-change.ts';
import { hostNamed } from '../core/hosts/lookup.ts';
import { LOCAL } from '../core/hosts/names.ts';
import type { Problem } from '../core/problem.ts';
import { describeFound } from '../core/project.ts';
import type { Run } from '../core/state.ts';
import { isSettled } from '../core/view/fleet.ts';
import type { Surroundings } from '../core/view/types.ts';
import { BUILT_IN_AGENTS } from '../core/words.ts';
import { isStashed } from '../git/stashed.ts';
import type { Header } from '../ledger/header.ts';
import { keepLedger } from '../ledger/keeper.ts';
import { removeOtherBuilds } from '../protocol/start.ts';
import { guarded, logTrouble } from '../storage/log.ts';
import { ledgerOf } from '../storage/places.ts';
import { surroundings } from '../storage/queries.ts';
import { autoSync } from './auto-sync.ts';
import { wakefulness } from './awake.ts';
import { watchHeads } from './branches.ts';
import { type Context, type Services, worktreeRef } from './context.ts';
import { perform } from './effects/perform.ts';
import { startEffects } from './effects/runner.ts';
import { followLines } from './effects/running-lines.ts';
import { worktreeShown } from './hosts/lookup.ts';
import { mirrorNowAndThen } from './hosts/mirror.ts';
import { holdSites } from './hosts/sites.ts';
import { openSeats } from './seats.ts';
import { linesOf, openStore } from './store.ts';
import { noticeLeaving, watchDevServers } from './visits.ts';
import { watchWorkers } from './workers.ts';

const TICK_MS = 1000;

export type ActiveRun = Awaited<ReturnType<typeof activateRun>>;

/** Takes up a run: replays its journal, reconciles it with tmux and git, and keeps it moving. */
export async function activateRun(services: Services, id: string, onChange: () => void) {
  const { paths, settings } = services;
  const seats = openSeats(paths);
  const store = openStore(paths.journal(id), seats);
  // Before any other input, which would count the time that nobody watched as time waited.
  store.insist({ type: 'github/watching' });
  const sites = holdSites({ ...services, store });
  const context: Context = { ...services, store, sites };
  const isLoose = (unit: string | null, agent: string | null): boolean => {
    const config = settings.config();
    const isKnown =
      agent === null || agent in config.agents || BUILT_IN_AGENTS.some((name) => name === agent);
    return !isKnown || !isSandboxed(config, settings.env(unit), agent);
  };
  await settings.holdFor({
    baseSha: () => store.run.baseSha,
    wasExposed: (at) => wasAtWork(store.run, at, isLoose),
  });
  const ledger = keepLedger({
    file: ledgerOf(paths, store.run),
    header() {
      // A missing ledger is written again, but not where a repository was before it was moved or deleted.
      if (!store.isInPlace()) throw new Error('The repository is gone.');
      return headerOf(store.run);
    },
    isStashed: () => isStashed(paths.root, ledgerOf(paths, store.run)),
    entries: store.lines,
    onCap: () => setImmediate(follow),
  });
  store.onEntry((entry) => ledger.append(linesOf(entry)));

  /** Takes in the header and the config as they are saved at this moment. */
  function refresh(): void {
    const reading = ledger.refresh();
    store.feed(
      'cap' in reading
        ? { type: 'cap-read', cap: reading.cap }
        : { type: 'cap-unreadable', why: reading.problem },
    );
    const policy = settings.hasConfig() ? settings.policy() : store.run.policy;
    const isNews = policy.checks !== store.run.policy.checks && settings.foundChecks();
    store.feed({ type: 'config-read', policy, error: configError(context), change: settings.change() });
    if (isNews) store.feed({ type: 'noted', unit: null, text: describeFound(settings.config()) });
    sites.follow();
    effects?.reconcile();
    if (settings.hasConfig())
      void lookAtSandbox().catch((error) => logTrouble('looking at the sandbox', error));
  }

  let noSandbox: Surroundings['noSandbox'];
  async function lookAtSandbox() {
    // It asks the project's tools, which may run what the repository says.
    if (settings.untrusted().length > 0) return undefined;
    const here = hostNamed(store.run, LOCAL);
    const isUsed = here?.panes !== 0 || here.checks !== 0;
    const before = noSandbox?.why;
    const setting = { config: settings.config(), env: settings.env() };
    noSandbox = isUsed ? await services.workplace.prepareSandbox(setting) : undefined;
    if (noSandbox?.why !== before) onChange();
    return noSandbox;
  }

  let effects: ReturnType<typeof startEffects> | undefined;
  // The header first: no pane may start under a cap that was lowered while nobody watched.
  const follow = guarded('reading the header and the config', refresh);
  follow();
  const workers = await watchWorkers(context, onChange);
  sites.begin({ adopt: workers.adopt, changed: onChange });
  await watchDevServers(context, onChange);
  const swept = services.workplace.sweep([...store.run.live.keys()]);
  if (store.run.live.size === 0) removeOtherBuilds(paths);
  const heads = watchHeads(context);
  const lines = followLines(onChange);
  const running = startEffects(context, async (effect, signal) => {
    if (!('attempt' in effect)) await swept;
    const host = 'host' in effect ? effect.host : undefined;
    return lines.during(effect.lane, (onLine) =>
      perform({ ...context, workers, heads, signal, host, logs: [], onLine }, effect),
    );
  });
  effects = running;
  store.onEntry(onChange);
  store.onEntry(
    () => void settings.lookAt(store.run.baseSha).catch((error) => logTrouble('reading BASE', error)),
  );

  const keepUp = autoSync(context);
  const followBranches = mirrorNowAndThen(context);
  const keepAwake = wakefulness();
  // Work that waits for a config, or for trust in one, is due but cannot start.
  const mayStart = () => settings.hasConfig() && settings.untrusted().length === 0;
  const isAtWork = () => (store.run.live.size > 0 || mayStart()) && !isSettled(store.run);

  const clock = setInterval(
    guarded('keeping time', () => {
      workers.tick();
      store.feed({ type: 'tick' });
      keepAwake(isAtWork() && (!settings.hasConfig() || settings.config().keepAwake));
      keepUp();
      followBranches();
      noticeLeaving(context).catch((error) => logTrouble('looking for visitors', error));
    }),
    TICK_MS,
  );

  return {
    ...context,
    ledger,
    workers,
    heads,
    refresh,
    follow,
    lookAtSandbox,
    windDown: running.windDown,
    stopHosts: () => sites.close({ stop: true }),
    around: (): Surroundings => ({
      ...surroundings(paths, store.run),
      worktree: (unit) => worktreeShown(context, workers.homeOf(unit), unit),
      supervisorPid: process.pid,
      reading: workers.reading,
      dev: (unit) => workers.homeOf(unit)?.dev.of(worktreeRef(unit)),
      running: lines.at,
      noSandbox,
    }),
    async close(why?: Problem): Promise<void> {
      clearInterval(clock);
      keepAwake(false);
      for (const part of [workers, heads]) part.stop();
      await Promise.all([ledger.close(), seats.close(), running.stop()]);
      await sites.close();
      store.close(why);
    },
  };
}

const headerOf = ({ id, base, forkPoint, t0, source, cap }: Run): Header => ({
  run: id,
  coordinator: 'panefleet',
  base,
  forkPoint,
  t0,
  source,
  wip: cap,
});

function configError({ settings, store }: Context): string | null {
  const problem = settings.problem();
  if (problem || !settings.hasConfig()) return problem;
  const { delivery } = settings.config();
  if (delivery === store.run.delivery) return null;
  return `panefleet.json asks for ${delivery} delivery, and this run keeps ${store.run.delivery}. For a new run: panefleet init`;
}
