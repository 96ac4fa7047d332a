import { modeOf } from '../delivery/modes.ts';
import { targetOf } from '../queue/transfers.ts';
import type { Cap } from '../records.ts';
import { refusalsBehind } from '../rules/allowing.ts';
import { hasIncident } from '../rules/incidents.ts';
import { isYes } from '../rules/questions.ts';
import { capOf, changedCap } from '../rules/slots.ts';
import type { Run } from '../state.ts';
import type { Power } from './powers.ts';

// The ways in which an everyday command would make one of a person's decisions in passing.

type Needs = (Power | false)[];

/** Starting a worker on a stranger's issue accepts its words. */
export const starting = (run: Run, ids: string[]): Needs => [
  ids.some((id) => run.units.get(id)?.github.stranger) && 'trust',
];

/** Words take a unit up past its budget, and a bare yes allows what it was refused. */
export function speaking(run: Run, { unit: id, text }: { unit: string; text: string }): Needs {
  const unit = run.units.get(id);
  return [
    ...starting(run, [id]),
    ranOut(run, id) && 'grant',
    unit !== undefined && refusalsBehind(unit).length > 0 && isYes(text) && 'allow',
  ];
}

/** Protected files are those that judge the work. */
export const approving = (run: Run, id: string): Needs => [
  'approve',
  run.units.get(id)?.evidence?.protected !== undefined && 'trust',
];

/** Autopilot does all that the config lets it, and switching it on withdraws these two incidents. */
export const flying = (run: Run): Needs => [
  run.policy.autoMerge && mergesIntoDefault(run) && 'promote',
  postsUnasked(run) && 'post',
  (hasIncident(run, 'agent-paused') || hasIncident(run, 'base-red')) && 'ack',
];

export const ranOut = (run: Run, id: string): boolean => run.units.get(id)?.park?.spent !== undefined;

export const mergesIntoDefault = (run: Pick<Run, 'delivery' | 'base' | 'defaultBranch'>): boolean =>
  !modeOf(run).guest && run.base === run.defaultBranch;

export const postsUnasked = (run: Run): boolean => modeOf(run).guest && run.policy.github.postWithoutAsking;

export const isOtherBranch = (run: Run, branch?: string): boolean =>
  branch !== undefined && branch !== targetOf(run);

/** Anyone can open a pull request, and its code would be run. */
export const isPull = (from = ''): boolean => /^\s*#?\d+\s*$|#\d+|\/pull\/\d+/.test(from);

/** An agent's CLI takes `!…` for the shell and `/…` for its own settings. */
export const mayBeCommand = (text: string): boolean => !/^\s*[\p{L}\p{N}"'(-]/u.test(text);

export function raisesCap({ cap }: Run, asked: { builders?: number; reviewers?: number }): boolean {
  const sizes = (of: Cap): number[] => {
    const [builders, reviewers] = [capOf(of, 'builders'), capOf(of, 'reviewers')];
    return [builders, reviewers, Math.min(of.total ?? Infinity, builders + reviewers)];
  };
  const before = sizes(cap);
  return sizes(changedCap(cap, asked)).some((size, place) => size > (before[place] ?? 0));
}
