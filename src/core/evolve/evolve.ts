import type { GithubEvent } from '../delivery/events.ts';
import { evolveGithub } from '../delivery/evolve.ts';
import { newGithubRun } from '../delivery/state.ts';
import type { AttemptEvent, Event, RunEvent, RunStarted, UnitEvent } from '../events.ts';
import { type Handlers, handle } from '../handlers.ts';
import type { HostEvent } from '../hosts/events.ts';
import { evolveHosts } from '../hosts/evolve.ts';
import { newHosts } from '../hosts/state.ts';
import { keepClocks } from '../queue/clocks.ts';
import type { QueueEvent } from '../queue/events.ts';
import { evolveQueue } from '../queue/evolve.ts';
import { newQueue } from '../queue/state.ts';
import type { Run } from '../state.ts';
import { UNKNOWN_USAGE } from '../usage.ts';
import { evolveAttempt, reserve } from './attempt.ts';
import { evolveUnit, newUnit } from './unit.ts';

/**
 * Applies one event. It changes the run in place, because copying for each event would make a replay
 * cost units times events; it reads nothing but its arguments, so a journal always gives the same run.
 */
export function evolve(run: Run, event: Event, at: number): void {
  if (event.type === 'logged') return;
  run.seq++;
  if (event.type.startsWith('unit/')) evolveUnit(run, event as UnitEvent, at);
  else if (event.type.startsWith('attempt/')) evolveAttempt(run, event as AttemptEvent, at);
  else if (event.type.startsWith('github/')) evolveGithub(run, event as GithubEvent);
  else if (event.type.startsWith('queue/')) evolveQueue(run, event as QueueEvent);
  else if (event.type.startsWith('host/')) evolveHosts(run, event as HostEvent, at);
  else Object.assign(run, handle(CHANGES, event as RunEvent, run, at));
  keepClocks(run, event, at);
}

export function newRun({ start, policy, cap, baseSha }: RunStarted, at: number): Run {
  return {
    ...start,
    policy,
    configError: null,
    configChange: null,
    cap,
    capError: null,
    crowded: null,
    capHistory: [{ at, cap }],
    obstructedAt: at,
    autopilot: false,
    baseSha,
    basePassed: null,
    baseRed: null,
    queue: newQueue(),
    hosts: newHosts(),
    landing: null,
    baseCheckedOut: null,
    sync: null,
    synced: null,
    promotion: null,
    promoted: null,
    units: new Map(),
    dropped: new Map(),
    plans: new Map(),
    finishedMissions: [],
    live: new Map(),
    incidents: [],
    usageLimits: [],
    usage: UNKNOWN_USAGE,
    peakPanes: 0,
    outcome: null,
    github: newGithubRun(),
    seq: 0,
    skewMs: 0,
  };
}

const CHANGES: Handlers<RunEvent, [run: Run, at: number], Partial<Run> | undefined> = {
  logged: () => undefined,
  configured: ({ policy, error, change }, _, at) => ({
    policy,
    configChange: change ?? null,
    configError: error,
    ...(error && { obstructedAt: at }),
  }),
  'cap-set': ({ cap }, run, at) => ({ cap, capError: null, capHistory: [...run.capHistory, { at, cap }] }),
  crowded: ({ why }) => ({ crowded: why }),
  'cap-unreadable': ({ why }, _, at) => ({ capError: why, obstructedAt: at }),
  'autopilot-set': ({ on }) => ({ autopilot: on }),
  'clock-jumped': ({ ms }, run) => ({ skewMs: run.skewMs + ms }),
  'limit-met': ({ limit }, run, at) =>
    void run.usageLimits.push({ ...limit, id: run.seq, since: at, liftedAt: null }),
  'limit-lifted': ({ id }, { usageLimits }, at) => ({
    usageLimits: usageLimits.map((limit) => (limit.id === id ? { ...limit, liftedAt: at } : limit)),
  }),
  'base-set': ({ sha }) => ({ baseSha: sha }),
  'base-passed'({ checks }, run) {
    for (const unit of run.units.values()) unit.awaitsBase = false;
    return { basePassed: checks, baseRed: null };
  },
  'base-failed': ({ host }, { baseSha: sha, policy: { checks }, basePassed, baseRed }) => ({
    basePassed: null,
    baseRed: {
      sha,
      checks,
      tries: (baseRed?.tries ?? 0) + 1,
      outage: baseRed?.outage ?? basePassed === checks,
      host,
    },
  }),
  'base-checked-out': ({ path }, _, at) => ({ baseCheckedOut: path, obstructedAt: at }),
  'base-released': () => ({ baseCheckedOut: null }),
  'sync-asked': ({ sha, branch }, run) => ({
    sync: { sha, seq: run.seq, branch: branch ?? run.defaultBranch },
  }),
  'sync-ended': ({ result }) => ({ sync: null, synced: result }),
  'promotion-asked': ({ sha, by, into }, run) => ({
    promotion: { sha, by, seq: run.seq, into: into ?? run.defaultBranch },
  }),
  'promotion-ended': ({ result }) => ({ promotion: null, promoted: result }),
  incident: ({ incident }, run, at) => void run.incidents.push({ ...incident, id: run.seq, at }),
  acknowledged: ({ incident }, run) => ({ incidents: run.incidents.filter(({ id }) => id !== incident) }),
  'outcome-set': ({ outcome }) => ({ outcome }),
  'unit-added'(added, run, at) {
    run.dropped.delete(added.unit);
    return void run.units.set(added.unit, newUnit(added, at, run.seq));
  },
  'plan-imported': ({ plan, tasks }, run) => void run.plans.set(plan, tasks),
  'missions-carried': ({ ids }) => ({ finishedMissions: ids }),
  reserved: ({ start }, run, at) => void reserve(run, start, at),
};
