import type { Command } from '../commands.ts';
import { refused } from '../problem.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';

export type GithubInput = { type: 'github/polled' };

export function decideGithub(_step: Step, _input: GithubInput): void {}

export function orderGithub(
  step: Step,
  order: Extract<Command, { type: 'import' | 'freeze' }>,
  by: string,
): void {
  if (order.type === 'import') throw refused('Importing is not available.');
  step.emit({ type: 'github/frozen', why: order.on ? `by ${by}` : null });
}

export function advanceGithub(_step: Step): void {}

/** A person's `merge`, under a delivery other than local. */
export function mergePullRequest(_step: Step, unit: Unit): void {
  throw refused(`${unit.id} has no pull request.`);
}

/** Whether autopilot may take this unit up by itself. */
export const mayAutostart = (_run: Run, _unit: Unit): boolean => true;

/** Whether the run is still waiting for GitHub, so that it has not settled and has no outcome yet. */
export const githubIsBusy = (_run: Run): boolean => false;

export function carryGithub(_step: Step, _old: Run): void {}
