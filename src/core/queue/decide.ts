import type { Handlers } from '../handlers.ts';
import { cutOffChecks } from '../hosts/checks.ts';
import type { Step } from '../step.ts';
import { keepBatches } from './batches.ts';
import { clashesTried, keepLine } from './clashes.ts';
import type { QueueInput } from './inputs.ts';
import { landed } from './landing.ts';
import { fillSlots } from './schedule.ts';
import { batchMade, mergeTried } from './trials.ts';

export const QUEUE_INPUTS: Handlers<QueueInput, [Step]> = {
  'clashes-tried': (input, step) => clashesTried(step, input),
  'batch-made': (input, step) => batchMade(step, input),
  'merge-tried': (input, step) => mergeTried(step, input),
  landed: ({ result }, step) => landed(step, result),
  'queue/tree-passed': (input, step) => step.emit(input),
  'queue/pass-dropped': (input, step) => step.emit(input),
};

export function advanceQueue(step: Step): void {
  cutOffChecks(step);
  keepLine(step);
  keepBatches(step);
  fillSlots(step);
}
