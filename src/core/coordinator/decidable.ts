import type { Attention, FleetView } from '../view/types.ts';
import type { Power } from './powers.ts';
import { mergesIntoDefault } from './side-doors.ts';

/** The power that the usual remedy of each kind takes. No command at all mends a `setup`. */
const TAKES: Partial<Record<Attention['kind'], Power | 'setup'>> = {
  dialog: 'allow',
  refusal: 'allow',
  approval: 'approve',
  budget: 'grant',
  incident: 'ack',
  thread: 'trust',
  post: 'post',
  trust: 'trust',
  proposal: 'accept',
  unreachable: 'give-up',
  setup: 'setup',
};

/** Whether a coordinator with these powers can deal with what waits. This only advises: `permit` decides. */
export function mayDecide({ kind, unit }: Attention, { run, units }: FleetView, allowed: Power[]): boolean {
  const awaitsReview =
    kind === 'approval' && run.reviewers.length > 0 && units.find(({ id }) => id === unit)?.state === 'built';
  const power = kind === 'merge' && mergesIntoDefault(run) ? 'promote' : TAKES[kind];
  return awaitsReview || power === undefined || allowed.some((each) => each === power);
}
