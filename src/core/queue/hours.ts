import { allCheckSlots } from '../hosts/checks.ts';
import { wakingTime } from '../lookup.ts';
import { capOf } from '../rules/slots.ts';
import type { Run } from '../state.ts';
import type { Pool } from '../words.ts';
import { book, slotTime } from './clocks.ts';
import type { Hours, Stage } from './view-types.ts';

const STAGES: Record<Stage, [label: string, waits: boolean]> = {
  dependency: ['waiting for other units', true],
  'builder-slot': ['waiting for a builder', true],
  building: ['building', false],
  clash: ['giving way in a clash', true],
  'check-slot': ['waiting for checks', true],
  verifying: ['verifying', false],
  'reviewer-slot': ['waiting for a reviewer', true],
  reviewing: ['review, triage and planning', false],
  merging: ['merging', false],
  remote: ['waiting for GitHub', true],
  'red-base': ['waiting for a green BASE', true],
  person: ['waiting for you', true],
};

/** A wait that is a smaller share of all the time is worth no change. */
const LEAST_SHARE = 0.1;

/** A way to cut the wait in one stage. `load` is the time for which what is waited for was busy, for each of its slots. */
type Remedy = { stage: Stage; load: number; setting: string; how: string };

export function hoursOf(run: Run, at: number): Hours {
  const { hours } = run.queue;
  const now = wakingTime(run, at);
  const spent = { ...hours.spent };
  for (const [id, open] of hours.open) book(run, spent, id, open, now);
  const msIn = (stage: Stage) => spent[stage] ?? 0;
  const stages = (Object.keys(STAGES) as Stage[])
    .map((stage) => ({ stage, label: STAGES[stage][0], waits: STAGES[stage][1], ms: msIn(stage) }))
    .filter(({ ms }) => ms > 0);

  // The longest wait is no guide: a backlog waits for builders even while checks are what holds them up.
  const total = stages.reduce((sum, { ms }) => sum + ms, 0);
  const [best] = remedies(run, msIn, slotTime(hours, now))
    .filter(({ stage }) => total > 0 && msIn(stage) / total >= LEAST_SHARE)
    .sort((a, b) => b.load - a.load);
  if (!best) return { stages, advice: null };
  const share = Math.round((100 * msIn(best.stage)) / total);
  const text = `Units spent ${share}% of their time ${STAGES[best.stage][0]}. ${best.how}`;
  return { stages, advice: { setting: best.setting, text } };
}

function remedies(run: Run, msIn: (stage: Stage) => number, slotMs: number): Remedy[] {
  const { limits, reviewers } = run.policy;
  const wider = (pool: Pool, stage: Stage, busy: Stage): Remedy => {
    const cap = Math.max(1, capOf(run.cap, pool));
    const how = `More ${pool} would help most: panefleet wip --${pool} ${2 * cap}`;
    return { stage, load: msIn(busy) / cap, setting: `wip --${pool}`, how };
  };
  const all = [
    wider('builders', 'builder-slot', 'building'),
    wider('reviewers', 'reviewer-slot', 'reviewing'),
  ];
  const slots = allCheckSlots(run);
  if (run.policy.hosts && slots !== null) {
    const how = 'More checks at once would help most: raise "checks" for a host, or add a host.';
    all.push({ stage: 'check-slot', load: slotMs / slots, setting: 'hosts', how });
  } else if (limits.parallelChecks !== null) {
    const how = `More checks at once would help most, if they can share the machine: set limits.parallelChecks to ${2 * limits.parallelChecks}.`;
    all.push({
      stage: 'check-slot',
      load: slotMs / limits.parallelChecks,
      setting: 'limits.parallelChecks',
      how,
    });
  }
  const you = { stage: 'person', load: msIn('person') / Math.max(1, run.units.size) } as const;
  if (reviewers.length === 0)
    all.push({ ...you, setting: 'reviewers', how: 'Naming "reviewers" in panefleet.json would help most.' });
  else if (!run.autopilot)
    all.push({ ...you, setting: 'autopilot', how: 'Autopilot would help most: panefleet run' });
  return all;
}
