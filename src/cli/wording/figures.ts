import type { Usage } from '../../core/records.ts';
import { duration } from '../../core/text.ts';
import { describeCost } from '../../core/usage.ts';
import type { FleetView, Gauge } from '../../core/view/types.ts';

/** `builders 2/3 · reviewers 0/1`, and the total where the header caps all panes together. */
export function gauges({ builders, reviewers, total }: FleetView['wip']): string {
  const gauge = (name: string, { live, cap }: Gauge): string =>
    `${name} ${live}${cap === null ? '' : `/${cap}`}`;
  const pools = [gauge('builders', builders), gauge('reviewers', reviewers)];
  return [...pools, ...(total.cap === null ? [] : [gauge('in all', total)])].join(' · ');
}

export const dollars = (usage: Usage): string => describeCost(usage) ?? 'unknown';

export const tokens = (usage: Usage): string =>
  usage.tokens === null ? 'unknown' : String(Math.round(usage.tokens)).replace(/\B(?=(\d{3})+$)/g, ',');

/** `$1.20, 35,000 tokens`, naming whichever is not known. */
export function cost(usage: Usage): string {
  if (usage.usd === null && usage.tokens === null) return 'unknown';
  const money = usage.usd === null ? 'dollars unknown' : dollars(usage);
  return `${money}, ${usage.tokens === null ? 'tokens unknown' : `${tokens(usage)} tokens`}`;
}

/** A duration, to a tenth of a second while it is under a minute. */
export const exactly = (ms: number): string => (ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : duration(ms));
