import { perState } from '../per-state.ts';
import type { Attempt, Run } from '../state.ts';
import type { Link } from './events.ts';
import { type HostPolicy, LOCAL } from './names.ts';
import type { AwayLink } from './state.ts';

export const UNHEARD = { state: 'connecting', why: 'it has not answered yet' } satisfies Link;

const ALONE: HostPolicy[] = [{ name: LOCAL, kind: 'local', panes: Infinity, checks: null }];

export const hostsOf = (run: Run): HostPolicy[] => run.policy.hosts ?? ALONE;

export const hostNamed = (run: Run, name: string): HostPolicy | undefined =>
  hostsOf(run).find((host) => host.name === name);

/** Whether anything in the run is, or was, on another machine. */
export const usesHosts = (run: Run): boolean => run.policy.hosts !== undefined || run.hosts.links.size > 0;

export const isUp = (run: Run, host: string | undefined): boolean =>
  host === undefined || host === LOCAL || run.hosts.links.get(host)?.state === 'up';

export function awayHost(run: Run, host: string | undefined): AwayLink | undefined {
  if (host === undefined || host === LOCAL) return undefined;
  const link = run.hosts.links.get(host) ?? { ...UNHEARD, since: 0, overdue: false };
  return link.state === 'up' ? undefined : link;
}

/** Its host's link, or else its own, unless both are up. */
export const awayLink = (run: Run, { host, link }: Attempt): AwayLink | undefined =>
  awayHost(run, host) ?? (link?.state === 'up' ? undefined : link);

/** Nothing can be done to its pane, and nothing is known of it. A job that is pending can still be stopped. */
export function isUnreachable(run: Run, attempt: Attempt): boolean {
  const link = awayLink(run, attempt);
  return link !== undefined && link.state !== 'pending';
}

/** The live attempts that a clock or a screen may be acted on for. */
export const reachableAttempts = (run: Run): Iterable<Attempt> =>
  usesHosts(run) ? inReach(run) : run.live.values();

const inReach = perState((run) => [...run.live.values()].filter((each) => !isUnreachable(run, each)));

export function platformOf(run: Run, host: string): string | undefined {
  const link = run.hosts.links.get(host);
  return link?.state === 'up' ? link.platform : undefined;
}
