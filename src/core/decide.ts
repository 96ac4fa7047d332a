import { advance } from './advance.ts';
import { carryOutGithub, decideGithub } from './github/rules.ts';
import type { AttemptInput, Input, PreparedCommand } from './inputs.ts';
import { unitOf } from './lookup.ts';
import { launched, paneExited, paneVanished, startChosen, worktreeMade } from './rules/attempts.ts';
import { baseChecked, setAutopilot } from './rules/autopilot.ts';
import { addUnit, dropUnit, editUnit } from './rules/backlog.ts';
import { closureTried } from './rules/closure.ts';
import { close, dispatch, respawn, resume, stop } from './rules/dispatch.ts';
import { baseMoved, branchMoved } from './rules/drift.ts';
import { endAttempt } from './rules/ending.ts';
import { acknowledge, raiseIncident } from './rules/incidents.ts';
import { enforceDeadlines } from './rules/limits.ts';
import { askMerge, askSync, landed, mergeTried } from './rules/merges.ts';
import { grant, parkByPerson, unparkByPerson } from './rules/parks.ts';
import { answer } from './rules/questions.ts';
import { askClean, retired } from './rules/retirement.ts';
import { approve, askReview, reject } from './rules/reviews.ts';
import { capRead, capUnreadable, configRead } from './rules/settings.ts';
import { nudgeStalled, stalled } from './rules/stalls.ts';
import { askTriage } from './rules/triage.ts';
import { verified } from './rules/verification.ts';
import { reported } from './rules/worker-reports.ts';
import type { Attempt } from './state.ts';
import type { Step } from './step.ts';

/**
 * Emits the events that follow from one input, and all that the run can then do by itself. A command
 * that is refused throws a Problem before anything is emitted.
 */
export function decide(step: Step, input: Input): void {
  apply(step, input);
  advance(step);
}

function apply(step: Step, input: Input): void {
  if ('attempt' in input) {
    const attempt = step.run.live.get(input.attempt);
    return attempt && observe(step, attempt, input);
  }
  switch (input.type) {
    case 'command':
      return carryOut(step, input.command, input.by);
    case 'tick':
      enforceDeadlines(step);
      return nudgeStalled(step);
    case 'slept':
      return step.emit(input);
    case 'noted':
      return step.log(input.unit, input.text);
    case 'incident':
      return raiseIncident(step, { unit: input.unit, text: input.text });
    case 'cap-read':
      return capRead(step, input.cap);
    case 'cap-unreadable':
      return capUnreadable(step, input.why);
    case 'config-read':
      return configRead(step, input.policy, input.error);
    case 'verified':
      return verified(step, input);
    case 'base-checked':
      return baseChecked(step, input.checks, input.red);
    case 'merge-tried':
      return mergeTried(step, input);
    case 'landed':
      return landed(step, input.result);
    case 'base-released':
      return step.emit({ type: 'base-checked-out', path: null });
    case 'branch-moved':
      return branchMoved(step, input);
    case 'base-moved':
      return baseMoved(step, input);
    case 'retired':
      return retired(step, input.unit, input.kept);
    default:
      return decideGithub(step, input);
  }
}

function observe(step: Step, attempt: Attempt, input: AttemptInput): void {
  switch (input.type) {
    case 'start-chosen':
      return startChosen(step, attempt, input);
    case 'worktree-made':
      return worktreeMade(step, attempt);
    case 'launched':
      return launched(step, attempt, input.pane);
    case 'launch-failed':
      return endAttempt(step, attempt, {
        kind: 'died',
        why: `could not start: ${input.why}`,
        error: input.why,
      });
    case 'reported':
      return reported(step, attempt, input.report);
    case 'checkpointed':
      step.emit({ type: 'unit/checkpointed', unit: attempt.unit, checkpoint: input.checkpoint });
      return step.log(attempt.unit, `checkpoint · next: ${input.checkpoint?.nextAction ?? 'not stated'}`);
    case 'stalled':
      return stalled(step, attempt, input.stall);
    case 'told':
      return step.emit({ type: 'attempt/told', attempt: attempt.key });
    case 'exited':
      return paneExited(step, attempt, input);
    case 'vanished':
      return paneVanished(step, attempt, input.withServer);
    case 'closure':
      return closureTried(step, attempt, input);
  }
}

function carryOut(step: Step, command: PreparedCommand, by: string): void {
  const unit = (id: string) => unitOf(step.run, id);
  switch (command.type) {
    case 'add':
      return addUnit(step, command);
    case 'edit':
      return editUnit(step, unit(command.unit), command.task);
    case 'drop':
      return dropUnit(step, unit(command.unit));
    case 'dispatch':
      return dispatch(step, [...new Set(command.units)].map(unit));
    case 'close':
      return close(step, unit(command.unit), by);
    case 'respawn':
      return respawn(step, unit(command.unit), by);
    case 'answer':
      return answer(step, unit(command.unit), command.text, by);
    case 'triage':
      return askTriage(step, [...new Set(command.units)].map(unit));
    case 'review':
      return askReview(step, unit(command.unit));
    case 'merge':
      return askMerge(step, unit(command.unit));
    case 'approve':
      return approve(step, unit(command.unit), command.sha, by);
    case 'reject':
      return reject(step, unit(command.unit), command, by);
    case 'grant':
      return grant(step, unit(command.unit), command.why, by);
    case 'park':
      return parkByPerson(step, unit(command.unit), command, by);
    case 'unpark':
      return unparkByPerson(step, unit(command.unit), by);
    case 'ack':
      return acknowledge(step, command.incident, by);
    case 'autopilot':
      return setAutopilot(step, command.on, by);
    case 'clean':
      return askClean(step);
    case 'sync':
      return askSync(step, command.sha);
    case 'stop':
      return stop(step, by);
    case 'resume':
      return resume(step);
    default:
      return carryOutGithub(step, command, by);
  }
}
