import { serialize } from 'node:v8';
import { decide } from '../../src/core/decide.ts';
import { type Effect, effectsDue } from '../../src/core/effects.ts';
import { newRun } from '../../src/core/evolve/evolve.ts';
import { hostsPolicy } from '../../src/core/hosts/settings.ts';
import type { Input } from '../../src/core/inputs.ts';
import { changeLanes, effectId } from '../../src/core/reconcile.ts';
import { beginStep } from '../../src/core/step.ts';
import { fleetView, isSettled } from '../../src/core/view/fleet.ts';
import { USUAL_POLICY } from './model/setup.ts';
import { AROUND } from './promises/views.ts';

/** In simulated seconds. */
const BUILD = 600;
const REVIEW = 60;
const CHECK = 30;
const AWAY = { from: 300, to: 1200 };
const LONGEST = 24 * 3600;

/**
 * A large fleet on which nothing goes wrong but a partition of a tenth of the hosts, one of which is given up.
 * Twice as many units as panes go from the backlog into BASE. Returns what the real core cost, in milliseconds.
 */
export function playCrowd(hostCount: number, panes: number) {
  const names = Array.from({ length: hostCount }, (_, place) => `host-${place}`);
  const each = { ssh: 'box', panes: Math.ceil(panes / hostCount), checks: 2 };
  const hosts = hostsPolicy({
    ...Object.fromEntries(names.map((name) => [name, each])),
    local: { panes: 0 },
  });
  const policy = { ...USUAL_POLICY, reviewers: ['critic'], checks: 'tests', hosts };
  const cap = { builders: null, reviewers: null, total: panes };
  let [second, commits] = [0, 0];
  const sha = () => String(++commits).padStart(40, '0');
  const start = { id: 'run', base: 'run/integration', delivery: 'local' };
  const run = newRun({ start, policy, cap, baseSha: sha() }, 0);

  const cost = {
    inputs: [],
    ticks: [],
    views: [],
    peakPanes: 0,
    viewBytes: 0,
    stateBytes: 0,
    journalBytes: 0,
  };
  const lanes = new Map<string, { id: string; effect: Effect }>();
  const later = new Map<number, (() => void)[]>();
  const after = (seconds: number, deed: () => void) =>
    later.set(second + seconds, [...(later.get(second + seconds) ?? []), deed]);

  function feed(input: Input): void {
    const began = performance.now();
    const step = beginStep(run, second * 1000);
    decide(step, input);
    const isNews = step.events.length > 0;
    if (isNews) cost.journalBytes += JSON.stringify(step.events).length;
    if (input.type === 'tick') isSettled(run);
    if (isNews) reconcile();
    cost[input.type === 'tick' ? 'ticks' : 'inputs'].push(performance.now() - began);
  }

  function reconcile(): void {
    const due = effectsDue(run);
    const { callOff, start } = changeLanes(lanes, due);
    for (const { effect } of callOff) lanes.delete(effect.lane);
    for (const effect of callOff.length > 0 ? due.filter(({ lane }) => !lanes.has(lane)) : start) {
      const job = { id: effectId(effect), effect };
      lanes.set(effect.lane, job);
      const isCheck = ['verify', 'try-merge', 'check-base'].includes(effect.type);
      after(isCheck ? CHECK : 0, () => lanes.get(effect.lane) === job && perform(effect));
    }
  }

  function perform(effect: Effect): void {
    const { type, attempt, unit, batch, onto } = effect;
    if (type === 'launch') return launch(attempt);
    if (type === 'close') return feed({ type: 'closure', attempt, survivors: [] });
    if (type === 'retire') return feed({ type: 'retired', unit, kept: null });
    if (type === 'salvage') return feed({ type: 'salvaged', id: effect.leftover.id, ref: null });
    if (type === 'check-base') return feed({ ...effect, type: 'base-checked', red: null });
    if (type === 'land') return feed({ type: 'landed', result: { kind: 'landed' } });
    if (type === 'try-clashes')
      return feed({ type: 'clashes-tried', unit, clashes: { sha: effect.sha, onto, base: [], units: [] } });
    if (type === 'make-batch')
      return feed({
        type: 'batch-made',
        batch,
        result: effect.entries.map(() => ({ kind: 'merged', commit: sha() })),
      });
    if (type === 'try-merge')
      return feed({ type: 'merge-tried', batch, alone: effect.alone, result: { kind: 'ready' }, logs: [] });
    const evidence = { commits: 1, checks: 1, flaky: false, redFirst: null };
    feed({
      type: 'verified',
      unit,
      sha: effect.sha,
      result: { kind: 'passed', evidence, testChanges: [] },
      logs: [],
    });
  }

  function launch(attempt: string): void {
    const builds = run.live.get(attempt)?.role === 'builder';
    if (builds) feed({ type: 'start-chosen', attempt, startSha: run.baseSha, author: null });
    if (builds) feed({ type: 'worktree-made', attempt });
    feed({ type: 'launched', attempt, pane: { id: '%1', marker: attempt, pid: 1, startedAt: '' } });
    const report = builds
      ? { kind: 'done', sha: sha(), summary: '', claims: [] }
      : { kind: 'verdict', pass: true, findings: [] };
    const usual = builds ? BUILD : REVIEW;
    after(usual / 2 + ((commits * 37) % usual), () => feed({ type: 'reported', attempt, report }));
  }

  const command = (command) => feed({ type: 'command', command, by: 'person' });
  const link = (hosts: string[], link) => () => {
    for (const host of hosts) feed({ type: 'host-seen', host, link });
  };
  const task = { prompt: 'pin', title: 'a task', listed: [], given: [], fix: false, verification: [] };
  for (let unit = 0; unit < 2 * panes; unit++) command({ type: 'add', unit: `u${unit}`, after: [], task });
  link(names, { state: 'up' })();
  command({ type: 'autopilot', on: true });
  const away = names.slice(0, Math.ceil(hostCount / 10));
  after(AWAY.from, link(away, { state: 'down', why: 'no route' }));
  after(AWAY.to - 1, () => command({ type: 'give-up', host: away[0] }));
  after(AWAY.to, link(away, { state: 'up' }));
  cost.inputs.length = 0;

  for (; !run.outcome; second++) {
    if (second > LONGEST) throw new Error('The crowd does not come to an end.');
    for (let deed = later.get(second)?.shift(); deed; deed = later.get(second)?.shift()) deed();
    feed({ type: 'tick' });
    if (second % 30 !== 0) continue;
    const began = performance.now();
    const view = JSON.stringify(fleetView(run, AROUND));
    cost.views.push(performance.now() - began);
    cost.viewBytes = Math.max(cost.viewBytes, view.length);
  }
  const merged = [...run.units.values()].filter(({ state }) => state === 'merged').length;
  return { ...cost, peakPanes: run.peakPanes, stateBytes: serialize(run).length, merged, seconds: second };
}
