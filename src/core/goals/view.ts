import type { Run, Unit } from '../state.ts';
import { counted } from '../text.ts';
import { faultOf } from './check.ts';

/** A goal's latest proposal, whole. `fault` is why it could not be accepted now. */
export const proposedOf = (run: Run, { proposal, state }: Unit) =>
  proposal ? { ...proposal, fault: state === 'accepted' ? null : faultOf(run, proposal.plan) } : undefined;

export const proposalNote = ({ proposal }: Unit): string | null =>
  proposal && `${counted(proposal.plan.tasks.length, 'unit')}, version ${proposal.version}`;

export function proposalWords({ proposal, task }: Unit): string {
  const tasks = proposal?.plan.tasks ?? [];
  const ids = tasks.slice(0, 8).map(({ id }) => id);
  const whose = task.further ? ` further to ${task.further}` : '';
  return `${counted(tasks.length, 'unit')} proposed${whose}: ${ids.join(', ')}${tasks.length > 8 ? ', …' : ''}`;
}
