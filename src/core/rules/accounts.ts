import { isSame } from '../config-change.ts';
import { reachableAttempts } from '../hosts/lookup.ts';
import { unitOf } from '../lookup.ts';
import type { UsageLimit } from '../records.ts';
import { writes } from '../roles.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { describeLimit } from '../usage.ts';
import { isUntouched } from './conversations.ts';
import { endAttempt } from './ending.ts';
import { agentIsPaused } from './incidents.ts';

// A usage limit is an account's trouble, not a unit's: nothing parks for it, and no budget is spent.

/** How soon an account is tried again where its CLI names no reset, and where the reset that it names has passed. */
const UNKNOWN_RESET_MS = 15 * 60_000;
const LATE_RESET_MS = 60_000;

export const standingLimits = (run: Run): Run['usageLimits'] =>
  run.usageLimits.filter(({ liftedAt }) => liftedAt === null);

/** Until a unit has started, nothing says which of an agent's logins it will get. */
export function limitOn(run: Run, unit: Unit, agent: string): UsageLimit | undefined {
  const own = unit.accounts[agent];
  return standingLimits(run).find(
    ({ account, folders }) => account === accountOf(run, agent) && (!own || isSame(own, folders)),
  );
}

/** The agent, then its fallback, then that one's. */
export function withFallbacks(run: Run, agent: string): string[] {
  const chain = new Set([agent]);
  for (const each of chain) chain.add(run.policy.agents?.[each]?.fallback ?? each);
  return [...chain];
}

/** Who can do that agent's work on the unit now. */
export const ableAgent = (run: Run, unit: Unit, agent: string): string | undefined =>
  withFallbacks(run, agent).find(
    (each) => !limitOn(run, unit, each) && (each === agent || !agentIsPaused(run, each)),
  );

export function whyLimited(run: Run, unit: Unit, agent: string | null): string | null {
  const limit = agent && !ableAgent(run, unit, agent) && limitOn(run, unit, agent);
  return limit ? describeLimit(limit) : null;
}

/** A pane at a usage limit is closed, since the reset may be days away. Its conversation goes on afterwards. */
export function closeLimited(step: Step): void {
  const { run, now } = step;
  for (const attempt of reachableAttempts(run)) {
    const { stall, agent } = attempt;
    if (!stall?.limit || attempt.end || attempt.attached) continue;
    const unit = unitOf(run, attempt.unit);
    if (!limitOn(run, unit, agent)) {
      const reset = stall.until && stall.until > now ? stall.until : null;
      const limit = {
        account: accountOf(run, agent),
        folders: unit.accounts[agent] ?? {},
        until: reset ?? now + (stall.until ? LATE_RESET_MS : UNKNOWN_RESET_MS),
        guessed: reset === null,
        detail: stall.detail,
      };
      step.emit({ type: 'limit-met', limit });
      step.log(null, `${describeLimit(limit)}, and its work goes on by itself: ${stall.detail}`);
    }
    endAttempt(step, attempt, { kind: 'limited', why: `${attempt.role} met the usage limit of ${agent}` });
    if (writes(attempt) && !isUntouched(attempt)) step.move(unit, 'held');
  }
}

/** Resets are times of day, so a machine's sleep counts towards them. */
export function liftLimits(step: Step, isOver = (limit: UsageLimit) => limit.until <= step.now): void {
  for (const { id, account } of standingLimits(step.run).filter(isOver)) {
    step.emit({ type: 'limit-lifted', id });
    step.log(null, `${account} is tried again after its usage limit`);
  }
}

const accountOf = (run: Run, agent: string): string => run.policy.agents?.[agent]?.account ?? agent;
