import { githubFlags, githubNote, githubUnitView } from '../delivery/view.ts';
import { proposalNote } from '../goals/view.ts';
import { on } from '../hosts/names.ts';
import { whyNoHost } from '../hosts/placing.ts';
import { hostNote } from '../hosts/view.ts';
import { branchOf, builderOf, panesOf, plannerOf } from '../lookup.ts';
import { unhandled } from '../problem.ts';
import { clashesOf, queueNote } from '../queue/view.ts';
import { whyLimited } from '../rules/accounts.ts';
import { unmetDependencies } from '../rules/dependencies.ts';
import { agentIsPaused } from '../rules/incidents.ts';
import { whyBudgetIsSpent } from '../rules/money.ts';
import { replyWay } from '../rules/replies.ts';
import { firstLine } from '../rules/routing.ts';
import { whyNoSlot } from '../rules/slots.ts';
import { whyHeld } from '../rules/starting.ts';
import type { Run, Unit } from '../state.ts';
import { oneLine } from '../text.ts';
import { isGoal } from '../unit/states.ts';
import { awaitsApproval } from '../unit/verdicts.ts';
import type { Surroundings, UnitView } from './types.ts';

export const unitViews = (run: Run, around: Surroundings): UnitView[] =>
  [...run.units.values()].map((unit) => unitView(run, unit, around));

export function unitView(run: Run, unit: Unit, around: Surroundings): UnitView {
  const note = noteOn(run, unit);
  const { PR_OPEN, BOT, FOLLOWED_UP } = githubFlags(run, unit);
  return {
    id: unit.id,
    title: unit.task.title,
    state: unit.state,
    since: unit.since,
    note: note && oneLine(note, 400),
    agent: (isGoal(unit) ? plannerOf : builderOf)(run, unit),
    version: unit.proposal?.version,
    after: unit.after,
    kind: unit.task.kind ?? null,
    model: unit.task.model ?? null,
    reply: replyWay(unit),

    branch: branchOf(unit),
    worktree: unit.worktree === 'none' || unit.worktree === 'retired' ? null : around.worktree(unit),
    ...on(unit.worktree === 'retired' ? undefined : unit.host),
    ...(unit.task.host && { pin: unit.task.host }),
    headSha: unit.head?.sha ?? null,
    mergeCommit: unit.mergeCommit,
    round: unit.rounds + (unit.state === 'reviewing' ? 1 : 0),
    park: unit.park && { class: unit.park.class, why: unit.park.why },
    flags: {
      BUILD_DONE: unit.evidence !== null,
      PR_OPEN,
      BOT,
      REVIEWED: unit.reviewedSha !== null,
      MERGED: unit.mergeCommit !== null,
      WT_CLEAN: unit.worktree === 'retired',
      FOLLOWED_UP,
    },
    unchecked: unit.evidence?.checks === 0,
    awaitsBase: unit.awaitsBase,
    clashes: clashesOf(run, unit),
    usage: unit.usage,
    nextAction: unit.checkpoint?.nextAction ?? null,
    github: githubUnitView(unit),
    dev: around.dev?.(unit),
  };
}

/** Why a unit is where it is, or what it waits for. */
export const noteOn = (run: Run, unit: Unit): string | null =>
  unit.awaitsBase
    ? 'waits for BASE to pass the checks'
    : (hostNote(run, unit) ?? githubNote(run, unit) ?? ownNote(run, unit));

function ownNote(run: Run, unit: Unit): string | null {
  switch (unit.state) {
    case 'queued': {
      const waits = unmetDependencies(run, unit).map(({ id }) => id);
      return waits.length > 0 ? `after ${waits.join(', ')}` : whyLimited(run, unit, builderOf(run, unit));
    }
    case 'held':
      return whyHeld(run, unit);
    case 'triaging':
    case 'planning':
    case 'reviewing': {
      if (awaitsApproval(unit)) return 'awaits your approval, since it changes protected files';
      if (panesOf(unit).length > 0) return null;
      const agents = isGoal(unit) ? [plannerOf(run, unit)] : unit.seats;
      const paused = agents.find((agent) => agentIsPaused(run, agent));
      const limited = agents.map((agent) => whyLimited(run, unit, agent)).find(Boolean);
      const why = paused
        ? `${paused} is paused`
        : (limited ??
          whyBudgetIsSpent(run) ??
          whyNoSlot(run, 'reviewers') ??
          whyNoHost(run, unit, 'reviewer'));
      return why && `waits: ${why}`;
    }
    case 'proposed':
    case 'accepted':
    case 'declined':
      return proposalNote(unit);
    case 'unplanned':
    case 'stopped':
      return unit.attempts.at(-1)?.end?.why ?? 'carried over';
    case 'rejected':
      return queueNote(run, unit) ?? unit.findings.map(firstLine).join('; ');
    case 'built':
      return `awaits ${run.policy.reviewers.length > 0 ? 'review' : 'approval'}${unit.evidence?.checks ? '' : '; no checks configured'}`;
    case 'verifying':
    case 'merging':
      return queueNote(run, unit);
    case 'merged':
      return unit.kept && `worktree kept: ${unit.kept.why}`;
    case 'parked':
      return `${unit.park?.class}: ${unit.park?.why}`;
    case 'building':
    case 'reviewed':
    case 'checking':
    case 'delivered':
    case 'answered':
      return null;
    default:
      return unhandled(unit.state);
  }
}
