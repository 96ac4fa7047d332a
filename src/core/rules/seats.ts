import type { Step } from '../step.ts';

/** What one fleet has of the panes that all fleets of its user share. `waitsSince` is set while it wants one more. */
export type Share = { panes: number; waitsSince: number | null };

/**
 * Why a fleet may not have one pane more. Free places go first to those that have fewest, then to the one that has
 * waited longest, or a fleet with a backlog would take back each place that it frees.
 */
export function whyNoSeat(maxPanes: number, mine: Share, others: Share[]): string | null {
  const taken = others.reduce((sum, { panes }) => sum + panes, mine.panes);
  const isAhead = ({ panes, waitsSince }: Share) =>
    waitsSince !== null && (panes - mine.panes || waitsSince - (mine.waitsSince ?? Infinity)) < 0;
  if (taken + others.filter(isAhead).length < maxPanes) return null;
  return `your fleets together have all the ${maxPanes} panes of maxPanes`;
}

/** Asks for the place of one more pane. The run remembers a refusal, so that its held units can say why. */
export function takeSeat(step: Step): boolean {
  const why = step.claimSeat(step.run.live.size);
  noteCrowding(step, why);
  return why === null;
}

export function noteCrowding(step: Step, why: string | null): void {
  if (why !== step.run.crowded) step.emit({ type: 'crowded', why });
}
