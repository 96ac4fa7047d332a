import type { Limits } from '../../../src/core/config.ts';
import { isUnreachable } from '../../../src/core/hosts/lookup.ts';
import type { End } from '../../../src/core/records.ts';
import { isInReach } from '../model/hosts/sites.ts';
import { markerOf, type Pane, type World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

const MINUTE = 60_000;

/** Minutes awake. Those that no supervisor saw may or may not count, hence the two bounds. */
type Clock = { born: number; workedAtLeast: number; paused: number; questions: Map<string, number> };

/** Promise 8: no limit fires late, and none fires early or for time asleep. */
export function waitsHaveLimits(world: World): Watch {
  const clocks = new Map<string, Clock>();
  const answered = new Set<string>();
  let spentUsd = 0;
  const age = ({ born }: Clock) => (world.awake - born) / MINUTE;

  function isDue(pane: Pane, clock: Clock, why: string, limits: Limits): boolean {
    if (/^the \w+ (asks|waits for a person): /.test(why)) return world.supervisor?.run.autopilot ?? false;
    if (why.includes('attemptUsd')) return pane.usd >= (limits.attemptUsd ?? Infinity);
    if (why.includes('attemptMinutes'))
      return age(clock) - clock.paused >= (limits.attemptMinutes ?? Infinity) - 1e-6;
    if (why.includes('questionMinutes')) return age(clock) >= (limits.questionMinutes ?? Infinity);
    return why.includes('throttled for a day') && age(clock) >= 24 * 60;
  }

  function judgeEnd(pane: Pane | undefined, key: string, end: End, limits: Limits): void {
    if (end.why.trim() === '') throw new Broken(8, `${key} ends with no reason`);
    if (end.kind !== 'parked' || (pane?.final?.kind === 'park' && pane.final.why === end.park.why)) return;
    const { why, questions = [] } = end.park;
    const clock = pane && clocks.get(pane.marker);
    const live = [...world.panes.values()].reduce((sum, { usd }) => sum + usd, 0);
    const due = why.includes('runUsd')
      ? spentUsd + live >= (limits.runUsd ?? Infinity) - 1e-6
      : pane && clock && isDue(pane, clock, why, limits);
    if (!due) throw new Broken(8, `${key} is closed for a limit that it has not reached: ${why}`);
    const lost = [...(clock?.questions.keys() ?? [])].find((question) => !questions.includes(question));
    if (lost) throw new Broken(8, `${key} parks without its question "${lost}"`);
  }

  return {
    spawning: ({ marker }) =>
      void clocks.set(marker, { born: world.awake, workedAtLeast: 0, paused: 0, questions: new Map() }),
    added({ unit }) {
      for (const known of answered) if (known.startsWith(`${unit} `)) answered.delete(known);
    },
    passing(ms) {
      for (const pane of world.panes.values()) {
        const clock = clocks.get(pane.marker) as Clock;
        if (!world.supervisor?.run.live.get(pane.key)?.pane || !isInReach(world, pane)) continue;
        if (
          clock.questions.size > 0 ||
          pane.stall?.kind === 'throttled' ||
          world.supervisor.run.live.get(pane.key)?.attached
        )
          clock.paused += ms / MINUTE;
        else if (!pane.stall) clock.workedAtLeast += ms / MINUTE;
      }
    },
    decided({ input, events, run }) {
      const { limits } = run.policy;
      const clockOf = (key: string) => clocks.get(markerOf(run, { key }));
      const waits = input.type === 'attended' ? clockOf(input.attempt)?.questions : undefined;
      for (const question of waits?.keys() ?? []) waits?.set(question, world.awake);
      if (input.type === 'reported' && input.report.kind === 'ask') {
        const { unit, end } = run.live.get(input.attempt) ?? {};
        const open = clockOf(input.attempt)?.questions;
        const { question } = input.report;
        if (end === null && !answered.has(`${unit} ${question}`) && !open?.has(question))
          open?.set(question, world.awake);
      }
      for (const event of events) {
        if (event.type === 'unit/answered') {
          answered.add(`${event.unit} ${event.question}`);
          for (const { unit, marker } of world.panes.values())
            if (unit === event.unit) clocks.get(marker)?.questions.delete(event.question);
        }
        const pane = 'attempt' in event ? world.panes.get(markerOf(run, { key: event.attempt })) : undefined;
        if (event.type === 'attempt/ended') judgeEnd(pane, event.attempt, event.end, limits);
        if (event.type === 'attempt/closed') spentUsd += pane?.usd ?? 0;
      }
      if (input.type !== 'tick') return;
      for (const attempt of run.live.values()) {
        const { key, end, attached, pane: seen } = attempt;
        const pane = world.panes.get(markerOf(run, { key }));
        const clock = clockOf(key);
        if (end || attached || !seen || !pane || !clock || isUnreachable(run, attempt)) continue;
        const waited = (world.awake - Math.min(...clock.questions.values())) / MINUTE;
        const working = !pane.stall && clock.questions.size === 0;
        if (waited > (limits.questionMinutes ?? Infinity))
          throw new Broken(8, `${key} has waited ${waited} minutes for an answer`);
        if (working && clock.workedAtLeast > (limits.attemptMinutes ?? Infinity) + 1e-6)
          throw new Broken(8, `${key} has worked for ${clock.workedAtLeast} minutes`);
        if (pane.spool.length === 0 && pane.usd > (limits.attemptUsd ?? Infinity))
          throw new Broken(8, `${key} has cost $${pane.usd}`);
      }
    },
  };
}
