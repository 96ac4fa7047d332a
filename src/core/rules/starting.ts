import { deliveryOf } from '../delivery/delivery.ts';
import { on } from '../hosts/names.ts';
import { hasRoom, isPlaceable, placeFor, whyNoHost } from '../hosts/placing.ts';
import { builderOf, panesOf, plannerOf, triagerOf, unitsIn } from '../lookup.ts';
import { beginRepair } from '../queue/races.ts';
import { byUrgency } from '../queue/urgency.ts';
import type { AttemptStart } from '../records.ts';
import type { Role } from '../roles.ts';
import { writes } from '../roles.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import type { Pool } from '../words.ts';
import { ableAgent, limitOn, whyLimited, withFallbacks } from './accounts.ts';
import { autopilotPicks } from './autopilot.ts';
import { toResume } from './conversations.ts';
import { unmetDependencies } from './dependencies.ts';
import { agentIsPaused } from './incidents.ts';
import { whyBudgetIsSpent } from './money.ts';
import { openSeats } from './reviews.ts';
import { noteCrowding, takeSeat } from './seats.ts';
import { freeSlots, whyNoSlot } from './slots.ts';

const POOLS: Pool[] = ['reviewers', 'builders'];

type Start = Omit<AttemptStart, 'unit' | 'n'>;
type Wanted = { unit: Unit; start: Start };

/**
 * The only place where a pane is reserved, so the only one that has to hold the cap. Work in hand comes
 * first: reviewers, planners, triagers, what a person asked for, then what autopilot picks.
 */
export function startWorkers(step: Step): void {
  const { run } = step;
  const isFull = (pool: Pool) => freeSlots(run, pool) === 0 || !hasRoom(run);
  for (const pool of POOLS) {
    if (isFull(pool)) continue;
    for (const { unit, start } of ready(run, pool)) {
      const host = placeFor(run, unit, start.role);
      if (!host) continue;
      if (!takeSeat(step)) return;
      reserve(step, { unit, start: { ...start, ...on(host) } });
      if (isFull(pool)) break;
    }
  }
  noteCrowding(step, null);
}

/** Whether a worker of that pool, or of any, would start if it had a slot. */
export const workWaits = (run: Run, pool?: Pool): boolean =>
  (pool ? [pool] : POOLS).some((each) => !ready(run, each).next().done);

/** All that would start, given slots and hosts. */
export const wantedWorkers = (run: Run): Wanted[] => POOLS.flatMap((pool) => [...wanted(run, pool)]);

/** Why a builder cannot start on this unit now. */
export function whyHeld(run: Run, unit: Unit): string | null {
  return (
    whyUnready(run, unit) ??
    whyBudgetIsSpent(run) ??
    whyNoSlot(run, 'builders') ??
    whyNoHost(run, unit, 'builder')
  );
}

/** One writer per unit: a builder starts only when every earlier pane of the unit is verified closed. */
function whyUnready(run: Run, unit: Unit): string | null {
  if (panesOf(unit).length > 0) return 'its last pane is still closing';
  if (unit.worktree === 'retiring') return 'its worktree is being retired';
  if (!builderOf(run, unit)) return 'no agent is on PATH, and the config names no builder';
  const waits = unmetDependencies(run, unit);
  if (waits.length > 0) return `it comes after ${waits.map(({ id }) => id).join(', ')}, not merged yet`;
  return whyLimited(run, unit, builderOf(run, unit));
}

function* ready(run: Run, pool: Pool): Generator<Wanted> {
  for (const each of wanted(run, pool)) if (isPlaceable(run, each.unit, each.start.role)) yield each;
}

function* wanted(run: Run, pool: Pool): Generator<Wanted> {
  if (!whyBudgetIsSpent(run)) yield* pool === 'builders' ? builders(run) : judges(run);
}

function* builders(run: Run): Generator<Wanted> {
  for (const unit of [...unitsIn(run, 'held'), ...autopilotPicks(run)]) {
    const own = builderOf(run, unit);
    if (!own || whyUnready(run, unit)) continue;
    const last = toResume(unit);
    // A fallback keeps the conversation that it has begun.
    const stays = last && withFallbacks(run, own).includes(last.agent) && !limitOn(run, unit, last.agent);
    const agent = stays ? last.agent : (ableAgent(run, unit, own) ?? own);
    const budgeted = unit.state !== 'held' || !unit.attempts.some(writes);
    const reopened = stays && unit.opening === 'reopened' && { reopened: true };
    yield {
      unit,
      start: {
        role: 'builder',
        ...taking(agent, own),
        sha: null,
        seat: null,
        budgeted,
        resumes: stays ? last.key : null,
        ...reopened,
      },
    };
  }
}

function* judges(run: Run): Generator<Wanted> {
  function* want(unit: Unit, role: Role, own: string | null, sha: string | null, seat: number | null) {
    const agent = own && !unit.awaitsBase && !agentIsPaused(run, own) && ableAgent(run, unit, own);
    if (agent)
      yield { unit, start: { role, ...taking(agent, own), sha, seat, budgeted: true, resumes: null } };
  }
  for (const unit of byUrgency(run, unitsIn(run, 'reviewing')))
    for (const { seat, agent } of openSeats(unit))
      yield* want(unit, 'reviewer', agent, unit.head?.sha ?? null, seat);
  for (const unit of unitsIn(run, 'planning')) {
    if (panesOf(unit).length > 0) continue;
    const last = toResume(unit);
    for (const { start } of want(unit, 'planner', plannerOf(run, unit), run.baseSha, null))
      yield { unit, start: { ...start, resumes: last?.agent === start.agent ? last.key : null } };
  }
  for (const unit of unitsIn(run, 'triaging'))
    if (panesOf(unit).length === 0) yield* want(unit, 'triager', triagerOf(run, unit), run.baseSha, null);
  for (const unit of deliveryOf(run).assistsDue(run))
    yield* want(unit, 'reviewer', run.policy.reviewers[0] ?? triagerOf(run, unit), run.baseSha, null);
}

const taking = (agent: string, own: string): Pick<Start, 'agent' | 'standsInFor'> =>
  agent === own ? { agent } : { agent, standsInFor: own };

function reserve(step: Step, { unit, start }: Wanted): void {
  if (writes(start)) {
    beginRepair(step, unit);
    step.move(unit, 'building');
    // Before it is made again, or a crash in between would leave a worktree that nothing ever retires.
    if (unit.worktree === 'retired') step.emit({ type: 'unit/worktree-made', unit: unit.id });
  }
  if (start.role === 'planner' && unit.opening)
    step.emit({ type: 'unit/opening-set', unit: unit.id, opening: null });
  const n = unit.attempts.filter(({ role }) => role === start.role).length + 1;
  step.emit({ type: 'reserved', start: { ...start, unit: unit.id, n } });
  if (start.standsInFor)
    step.log(unit.id, `${start.agent} stands in for ${start.standsInFor} as its ${start.role}`);
}
