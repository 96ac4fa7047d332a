import type { AttemptEvent, Event, RunEvent, RunStarted, UnitEvent } from '../events.ts';
import { evolveGithub, type GithubEvent } from '../github/events.ts';
import { newGithubRun } from '../github/state.ts';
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
  else evolveRun(run, event as RunEvent, at);
}

export function newRun({ start, policy, cap, baseSha }: RunStarted, at: number): Run {
  return {
    ...start,
    policy,
    configError: null,
    cap,
    capError: null,
    capHistory: [{ at, cap }],
    obstructedAt: at,
    autopilot: false,
    baseSha,
    basePassed: null,
    landing: null,
    baseCheckedOut: null,
    sync: null,
    synced: null,
    units: new Map(),
    dropped: new Map(),
    live: new Map(),
    incidents: [],
    usage: UNKNOWN_USAGE,
    peakPanes: 0,
    outcome: null,
    github: newGithubRun(),
    seq: 0,
    asleepMs: 0,
  };
}

function evolveRun(run: Run, event: RunEvent, at: number): void {
  switch (event.type) {
    case 'logged':
      break;
    case 'configured':
      run.policy = event.policy;
      run.configError = event.error;
      if (event.error) run.obstructedAt = at;
      break;
    case 'cap-set':
      run.cap = event.cap;
      run.capError = null;
      run.capHistory.push({ at, cap: event.cap });
      break;
    case 'cap-unreadable':
      run.capError = event.why;
      run.obstructedAt = at;
      break;
    case 'autopilot-set':
      run.autopilot = event.on;
      break;
    case 'slept':
      run.asleepMs += event.ms;
      break;
    case 'base-set':
      run.baseSha = event.sha;
      break;
    case 'base-passed':
      run.basePassed = event.checks;
      break;
    case 'base-checked-out':
      run.baseCheckedOut = event.path;
      if (event.path) run.obstructedAt = at;
      break;
    case 'landing-set':
      run.landing = event.landing;
      break;
    case 'sync-asked':
      run.sync = { sha: event.sha, seq: run.seq };
      break;
    case 'sync-ended':
      run.sync = null;
      run.synced = { ok: event.ok, text: event.text };
      break;
    case 'incident':
      run.incidents.push({ ...event.incident, id: run.seq, at });
      break;
    case 'acknowledged':
      run.incidents = run.incidents.filter(({ id }) => id !== event.incident);
      break;
    case 'outcome-set':
      run.outcome = event.outcome;
      break;
    case 'unit-added':
      run.dropped.delete(event.unit);
      run.units.set(event.unit, newUnit(event, at, run.seq));
      break;
    case 'reserved':
      reserve(run, event.start, at);
      break;
    default:
      event satisfies never;
  }
}
