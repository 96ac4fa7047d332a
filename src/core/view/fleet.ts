import { githubIsBusy } from '../delivery/effects.ts';
import { githubRunView } from '../delivery/view.ts';
import { effectsDue } from '../effects.ts';
import { awayLink } from '../hosts/lookup.ts';
import { on } from '../hosts/names.ts';
import { awayReading, hostViews } from '../hosts/view.ts';
import { expectsHost } from '../hosts/waits.ts';
import { targetOf } from '../queue/transfers.ts';
import { queueView } from '../queue/view.ts';
import { standingLimits } from '../rules/accounts.ts';
import { withOptions } from '../rules/questions.ts';
import { baseNeedsPerson } from '../rules/red-base.ts';
import { capOf, panesIn } from '../rules/slots.ts';
import { needsPerson } from '../rules/stalls.ts';
import { workWaits } from '../rules/starting.ts';
import type { Attempt, Run } from '../state.ts';
import { oneLine } from '../text.ts';
import type { Pool } from '../words.ts';
import { attentionOf } from './attention.ts';
import type { FleetView, PaneView, RunView, ShownReading, Surroundings } from './types.ts';
import { unitViews } from './unit.ts';

export function fleetView(run: Run, around: Surroundings): FleetView {
  const gauge = (pool: Pool) => ({ cap: capOf(run.cap, pool), live: panesIn(run, pool).length });
  const panes = [...run.live.values()].map((attempt) => paneView(run, attempt, around));
  const units = unitViews(run, around);
  return {
    run: runView(run, around),
    wip: {
      builders: gauge('builders'),
      reviewers: gauge('reviewers'),
      total: { cap: run.cap.total, live: run.live.size },
    },
    ...hostViews(run),
    units,
    panes,
    queue: queueView(run, around.running),
    attention: attentionOf(run, panes, around),
  };
}

export function runView(run: Run, around: Surroundings): RunView {
  return {
    id: run.id,
    ledger: around.ledger,
    base: run.base,
    defaultBranch: run.defaultBranch,
    target: targetOf(run),
    baseSha: run.baseSha,
    delivery: run.delivery,
    t0: run.t0,
    outcome: run.outcome,
    supervisorPid: around.supervisorPid,
    tmuxSocket: around.tmuxSocket,
    autopilot: run.autopilot,
    settled: isSettled(run),
    checks: run.policy.checks !== null,
    noSandbox: around.noSandbox,
    baseRed: run.baseRed && (baseNeedsPerson(run) ? 'lasting' : 'outage'),
    configChange: run.configChange,
    reviewers: run.policy.reviewers,
    limits: standingLimits(run).map(({ account, since, until, guessed, detail }) => ({
      account,
      since,
      until,
      guessed,
      detail,
    })),
    usage: run.usage,
    github: githubRunView(run),
  };
}

/** A pane that waits for a person still moves the run on, by parking, unless that wait has no limit. */
export function isSettled(run: Run): boolean {
  const waitsForEver = (attempt: Attempt) =>
    attempt.stuck ||
    awayLink(run, attempt)?.overdue ||
    (run.policy.limits.questionMinutes === null && (attempt.asked !== null || needsPerson(attempt)));
  return (
    [...run.live.values()].every(waitsForEver) &&
    run.crowded === null &&
    !githubIsBusy(run) &&
    !awaitsReset(run) &&
    !expectsHost(run) &&
    effectsDue(run).every(
      (effect) =>
        effect.type === 'await-base' ||
        (effect.type === 'check-base' && baseNeedsPerson(run)) ||
        effect.type.startsWith('github/') ||
        (effect.type === 'salvage' && run.hosts.leftovers.get(effect.leftover.id)?.stuck) ||
        (effect.type === 'launch' && run.live.get(effect.attempt)?.link?.overdue) ||
        (effect.type === 'close' && run.live.get(effect.attempt)?.stuck),
    )
  );
}

const awaitsReset = (run: Run): boolean =>
  standingLimits(run).length > 0 && workWaits({ ...run, usageLimits: [] });

function paneView(run: Run, attempt: Attempt, around: Surroundings): PaneView {
  return {
    id: attempt.pane?.id ?? null,
    key: attempt.key,
    marker: around.marker(attempt),
    unit: attempt.unit,
    role: attempt.role,
    attempt: attempt.n,
    agent: attempt.agent,
    ...on(attempt.host),
    pid: attempt.pane?.pid ?? null,
    startedAt: attempt.reservedAt,
    usage: attempt.usage,
    ...readingOf(run, attempt, around),
  };
}

/** The pane's own reading, but for what the journal knows better. */
function readingOf(run: Run, attempt: Attempt, around: Surroundings): ShownReading {
  const { end, asked, stall, reservedAt } = attempt;
  const blank = { since: reservedAt, dialog: null, heartbeat: null, quietSince: null };
  const away = around.supervisorPid !== null && awayReading(run, attempt);
  if (away) return { ...blank, ...away };
  const read = around.reading(attempt.key);
  if (end) {
    const activity = end.kind === 'died' ? 'exited' : (read?.activity ?? 'unknown');
    return {
      ...blank,
      activity,
      reason: `closing: ${oneLine(end.why, 200)}`,
      since: attempt.endedAt ?? reservedAt,
    };
  }
  if (around.supervisorPid === null)
    return { ...blank, activity: 'unknown', reason: 'no supervisor is reading it' };
  if (!read) return { ...blank, activity: 'starting', reason: 'its checkout is being prepared' };
  if (asked && !read.dialog) {
    const reason = `asks: ${oneLine(withOptions(asked.questions, asked.options), 400)}`;
    return { ...read, activity: 'needs-input', reason, since: asked.since + run.skewMs, quietSince: null };
  }
  if (read.activity === 'idle' && stall && needsPerson(attempt)) {
    return { ...read, activity: 'needs-input', reason: stall.detail, quietSince: null };
  }
  return read;
}
