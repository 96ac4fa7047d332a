export const MODE_NAMES = ['local', 'pr', 'contribute'] as const;
export type Mode = (typeof MODE_NAMES)[number];

type Traits = {
  /** BASE is a local branch that only panefleet moves. If not, it is a branch of the remote. */
  ownsBase: boolean;
  /** Each unit is pushed, and gets a pull request. */
  opensPulls: boolean;
  /** The repository is someone else's: work goes to a fork, gives way to rivals, and is posted only with a yes. */
  guest: boolean;
  outcome: 'DRY' | 'CONTRIBUTED';
};

const MODES: Record<Mode, Traits> = {
  local: { ownsBase: true, opensPulls: false, guest: false, outcome: 'DRY' },
  pr: { ownsBase: false, opensPulls: true, guest: false, outcome: 'DRY' },
  contribute: { ownsBase: false, opensPulls: true, guest: true, outcome: 'CONTRIBUTED' },
};

/** What is true of a run's or a config's delivery. What each one does is in `delivery.ts`. */
export const modeOf = ({ delivery }: { delivery: Mode }): Traits => MODES[delivery];

/** Whether autopilot merges what has passed review, or leaves that to a person. */
export function autopilotMerges(run: {
  delivery: Mode;
  base: string;
  defaultBranch: string;
  policy: { autoMerge: boolean };
}): boolean {
  const { ownsBase, guest } = modeOf(run);
  return ownsBase || (!guest && (run.policy.autoMerge || run.base !== run.defaultBranch));
}
