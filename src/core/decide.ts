import { advance } from './advance.ts';
import { GITHUB_COMMANDS, GITHUB_INPUTS } from './delivery/decide.ts';
import { askMerge, deliveryOf } from './delivery/delivery.ts';
import { modeOf } from './delivery/modes.ts';
import { accept, decline, revise } from './goals/deciding.ts';
import { startGoal } from './goals/planning.ts';
import { type Handlers, handle } from './handlers.ts';
import { HOST_INPUTS } from './hosts/decide.ts';
import { giveUp } from './hosts/giving-up.ts';
import { markOverdue } from './hosts/links.ts';
import type { AttemptInput, Input, PreparedCommand } from './inputs.ts';
import { unitOf } from './lookup.ts';
import { QUEUE_INPUTS } from './queue/decide.ts';
import { askPromotion, askSync, promoted } from './queue/transfers.ts';
import { liftLimits } from './rules/accounts.ts';
import { allow } from './rules/allowing.ts';
import { launched, paneExited, paneVanished, startChosen, worktreeMade } from './rules/attempts.ts';
import { setAutopilot } from './rules/autopilot.ts';
import { addUnit, dropUnit, editUnit, requireNewId } from './rules/backlog.ts';
import { closureTried } from './rules/closure.ts';
import { close, dispatch, respawn, resume, stop } from './rules/dispatch.ts';
import { baseMoved, branchMoved } from './rules/drift.ts';
import { acknowledge, raiseIncident } from './rules/incidents.ts';
import { allowLeaks } from './rules/leaks.ts';
import { enforceDeadlines } from './rules/limits.ts';
import { grant, parkByPerson, unparkByPerson } from './rules/parks.ts';
import { importPlan } from './rules/plans.ts';
import { answer, answeredInPane } from './rules/questions.ts';
import { baseChecked, launchFailed } from './rules/red-base.ts';
import { attended, reopen, reply, spokenTo } from './rules/replies.ts';
import { askClean, retired, visitEnded } from './rules/retirement.ts';
import { approve, askReview, reject } from './rules/reviews.ts';
import { capRead, capUnreadable, configRead } from './rules/settings.ts';
import { nudgeStalled, stalled, worked } from './rules/stalls.ts';
import { askTriage } from './rules/triage.ts';
import { verified } from './rules/verification.ts';
import { endWaits } from './rules/waiting.ts';
import { reported } from './rules/worker-reports.ts';
import type { Attempt, Unit } from './state.ts';
import type { Step } from './step.ts';

/**
 * Emits the events that follow from one input, and all that the run can then do by itself. A command
 * that is refused throws a Problem before anything is emitted.
 */
export function decide(step: Step, input: Input): void {
  handle(INPUTS, input, step);
  advance(step);
}

/** What is seen of an attempt that is closed changes nothing. */
const ofLive =
  <Seen extends AttemptInput>(rule: (step: Step, attempt: Attempt, seen: Seen) => void) =>
  (seen: Seen, step: Step): void => {
    const attempt = step.run.live.get(seen.attempt);
    if (attempt) rule(step, attempt, seen);
  };

const INPUTS: Handlers<Input, [Step]> = {
  ...GITHUB_INPUTS,
  ...QUEUE_INPUTS,
  ...HOST_INPUTS,
  command: ({ command, by }, step) => handle(COMMANDS, command, step, by),
  tick(_, step) {
    liftLimits(step);
    markOverdue(step);
    endWaits(step);
    enforceDeadlines(step);
    nudgeStalled(step);
  },
  'clock-jumped': (input, step) => step.emit(input),
  noted: ({ unit, text }, step) => step.log(unit, text),
  incident: ({ breach }, step) => raiseIncident(step, breach),
  'cap-read': ({ cap }, step) => capRead(step, cap),
  'cap-unreadable': ({ why }, step) => capUnreadable(step, why),
  'config-read': (input, step) => configRead(step, input),
  verified: (input, step) => verified(step, input),
  'base-checked': (input, step) => baseChecked(step, input),
  'base-released': (input, step) => step.emit(input),
  'branch-moved': (input, step) => branchMoved(step, input),
  'base-moved': (input, step) => baseMoved(step, input),
  'visit-ended': ({ unit }, step) => visitEnded(step, unit),
  retired: ({ unit, kept }, step) => retired(step, unit, kept),
  promoted: (input, step) => promoted(step, input),

  'start-chosen': ofLive(startChosen),
  'worktree-made': ofLive(worktreeMade),
  launched: ofLive(launched),
  'launch-failed': ofLive(launchFailed),
  reported: ofLive((step, attempt, { report }) => reported(step, attempt, report)),
  checkpointed: ofLive((step, { unit }, { checkpoint }) => {
    step.emit({ type: 'unit/checkpointed', unit, checkpoint });
    step.log(unit, `checkpoint · next: ${checkpoint.nextAction ?? 'not stated'}`);
  }),
  stalled: ofLive((step, attempt, { stall }) => stalled(step, attempt, stall)),
  told: ofLive((step, { key }) => step.emit({ type: 'attempt/told', attempt: key })),
  attended: ofLive((step, attempt, { on }) => attended(step, attempt, on)),
  worked: ofLive(worked),
  'spoken-to': ofLive(spokenTo),
  heard: ofLive(
    (step, { key, end }, { text }) => end || step.emit({ type: 'attempt/heard', attempt: key, text }),
  ),
  unasked: ofLive(answeredInPane),
  exited: ofLive(paneExited),
  vanished: ofLive((step, attempt, { withServer }) => paneVanished(step, attempt, withServer)),
  closure: ofLive(closureTried),
};

const named = ({ run }: Step, units: string[]): Unit[] => [...new Set(units)].map((id) => unitOf(run, id));

const COMMANDS: Handlers<PreparedCommand, [step: Step, by: string]> = {
  ...GITHUB_COMMANDS,
  add: (command, step) => addUnit(step, command),
  edit: (command, step) => editUnit(step, unitOf(step.run, command.unit), command),
  'import-plan': (command, step, by) => importPlan(step, command, by),
  plan(command, step) {
    requireNewId(step.run, command.unit);
    startGoal(step, command);
  },
  accept: (command, step, by) => accept(step, unitOf(step.run, command.unit), command, by),
  decline: ({ unit }, step, by) => decline(step, unitOf(step.run, unit), by),
  revise: (command, step, by) => revise(step, unitOf(step.run, command.unit), command, by),
  drop: ({ unit }, step) => dropUnit(step, unitOf(step.run, unit)),
  dispatch: ({ units }, step) => dispatch(step, named(step, units)),
  close: ({ unit }, step, by) => close(step, unitOf(step.run, unit), by),
  respawn: ({ unit }, step, by) => respawn(step, unitOf(step.run, unit), by),
  'give-up': (command, step, by) => giveUp(step, command, by),
  answer: ({ unit, text }, step, by) => answer(step, unitOf(step.run, unit), text, by),
  reply: (command, step, by) => reply(step, unitOf(step.run, command.unit), command, by),
  reopen: ({ unit }, step, by) => reopen(step, unitOf(step.run, unit), by),
  read: ({ unit }, step) => step.emit({ type: 'unit/read', unit: unitOf(step.run, unit).id }),
  allow: (command, step, by) => allow(step, command, by),
  triage: ({ units }, step) => askTriage(step, named(step, units)),
  review: ({ unit }, step) => askReview(step, unitOf(step.run, unit)),
  merge: ({ unit }, step) => askMerge(step, unitOf(step.run, unit)),
  approve: ({ unit, sha }, step, by) => approve(step, unitOf(step.run, unit), sha, by),
  land({ unit: id, sha }, step, by) {
    const unit = unitOf(step.run, id);
    // Where nothing is ever merged, that is said before a verdict is given.
    if (modeOf(step.run).guest) deliveryOf(step.run).askMerge(step, unit);
    approve(step, unit, sha, by);
    askMerge(step, unit);
  },
  reject: (command, step, by) => reject(step, unitOf(step.run, command.unit), command, by),
  grant: ({ unit, why }, step, by) => grant(step, unitOf(step.run, unit), why, by),
  park: (command, step, by) => parkByPerson(step, unitOf(step.run, command.unit), command, by),
  unpark: ({ unit }, step, by) => unparkByPerson(step, unitOf(step.run, unit), by),
  ack: ({ incident }, step, by) => acknowledge(step, incident, by),
  autopilot({ on }, step, by) {
    setAutopilot(step, on, by);
    // The person may have bought more, or logged in as another.
    if (on) liftLimits(step, () => true);
  },
  'allow-leaks': ({ unit }, step, by) => allowLeaks(step, unitOf(step.run, unit), by),
  clean(_, step) {
    askClean(step);
    // They may rest on what setup had kept, which goes too.
    for (const key of [...step.run.queue.passes.keys()]) step.emit({ type: 'queue/pass-dropped', key });
  },
  sync: (command, step) => askSync(step, command),
  promote: ({ into }, step, by) => askPromotion(step, into, by),
  stop: (_, step, by) => stop(step, by),
  resume: (_, step) => resume(step),
};
