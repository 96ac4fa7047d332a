import { type Handlers, handle } from '../handlers.ts';
import { unitOf, wakingTime } from '../lookup.ts';
import type { Run } from '../state.ts';
import type { HostEvent, Link } from './events.ts';
import type { LinkState } from './state.ts';

export const evolveHosts = (run: Run, event: HostEvent, at: number): void =>
  void handle(CHANGES, event, run, wakingTime(run, at));

const CHANGES: Handlers<HostEvent, [run: Run, now: number], unknown> = {
  'host/linked': ({ host, link }, { hosts: { links } }, now) =>
    links.set(host, following(links.get(host), link, now)),
  'host/attempt-linked'({ attempt: key, link }, { live }, now) {
    const attempt = live.get(key) ?? missing(key);
    attempt.link = following(attempt.link, link, now);
  },
  'host/overdue'({ host, attempt }, { live, hosts }) {
    const link = attempt ? live.get(attempt)?.link : hosts.links.get(host);
    (link ?? missing(`link to ${attempt ?? host}`)).overdue = true;
  },
  'host/unit-housed': ({ unit, host }, run) => Object.assign(unitOf(run, unit), { host }),
  'host/unit-left'({ unit: id }, run) {
    const unit = unitOf(run, id);
    const worktree = unit.worktree === 'none' ? 'none' : 'retired';
    Object.assign(unit, { host: undefined, leftAt: unit.attempts.length, worktree, kept: null });
  },
  'host/left-over': ({ leftover }, { hosts }) =>
    hosts.leftovers.set(leftover.id, { ...leftover, stuck: false }),
  'host/salvage-failed'({ id }, { hosts }) {
    (hosts.leftovers.get(id) ?? missing(id)).stuck = true;
  },
  'host/salvaged': ({ id }, { hosts }) => hosts.leftovers.delete(id),
};

/** Another reason for being away does not start the wait anew. */
function following(before: LinkState | undefined, link: Link, now: number): LinkState {
  const goesOn = before && (before.state === 'up') === (link.state === 'up');
  return { ...link, since: goesOn ? before.since : now, overdue: goesOn ? before.overdue : false };
}

function missing(what: string): never {
  throw new Error(`The run has no ${what}`);
}
