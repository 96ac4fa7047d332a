import { isSame } from '../config-change.ts';
import { wakingTime } from '../lookup.ts';
import type { Attempt } from '../state.ts';
import type { Step } from '../step.ts';
import { counted, oneLine } from '../text.ts';
import type { Link } from './events.ts';
import { hostNamed, hostsOf, isUp, UNHEARD, usesHosts } from './lookup.ts';
import { LOCAL } from './names.ts';
import type { LinkState } from './state.ts';

const REMOVED: Link = { state: 'down', why: 'it is no longer among the hosts of panefleet.json' };

export function hostSeen(step: Step, host: string, link: Link): void {
  if (host !== LOCAL && hostNamed(step.run, host)) setLink(step, host, link);
}

export function attemptLinkSeen(step: Step, attempt: Attempt, seen: Link): void {
  const { key, unit, role, host, link: before } = attempt;
  const link = bounded(seen);
  if (!host || !isNews(before ?? { state: 'up' }, link)) return;
  step.emit({ type: 'host/attempt-linked', attempt: key, link });
  if (link.state === before?.state) return;
  if (link.state === 'pending') step.log(unit, `the job of its ${role} is pending on ${host}: ${link.why}`);
  if (link.state === 'down') step.log(unit, `its ${role} on ${host} is unreachable: ${link.why}`);
  if (link.state === 'up' && before?.state === 'down')
    step.log(unit, `its ${role} on ${host} is reached again`);
}

/** A host that the config gains is waited for. One that it loses is as one that is down, with all that is on it. */
export function followHosts(step: Step): void {
  const { run } = step;
  if (!usesHosts(run)) return;
  const names = new Set(hostsOf(run).map(({ name }) => name));
  for (const name of names) {
    const link = run.hosts.links.get(name);
    if (name !== LOCAL && (!link || isRemoved(link)))
      step.emit({ type: 'host/linked', host: name, link: UNHEARD });
  }
  for (const [name, link] of run.hosts.links)
    if (!names.has(name) && !isRemoved(link)) setLink(step, name, REMOVED);
}

/** Nothing is given up by a clock: it only calls for a person. */
export function markOverdue(step: Step): void {
  const { run } = step;
  const { unreachableMinutes } = run.policy.limits;
  if (!usesHosts(run) || unreachableMinutes === null) return;
  const longAgo = wakingTime(run, step.now) - unreachableMinutes * 60_000;
  const isLate = (link?: LinkState) => link && link.state !== 'up' && !link.overdue && link.since <= longAgo;
  for (const [host, link] of run.hosts.links)
    if (isLate(link)) step.emit({ type: 'host/overdue', host, attempt: null });
  for (const { key, host, link } of run.live.values())
    if (host && isUp(run, host) && isLate(link)) step.emit({ type: 'host/overdue', host, attempt: key });
}

function setLink(step: Step, host: string, seen: Link): void {
  const { run } = step;
  const before = run.hosts.links.get(host);
  const link = bounded(seen);
  if (before && !isNews(before, link)) return;
  step.emit({ type: 'host/linked', host, link });
  if (link.state === 'up' && before?.state === 'down') step.log(null, `host ${host} is reached again`);
  if (link.state !== 'down' || before?.state === 'down') return;
  const panes = [...run.live.values()].filter((attempt) => attempt.host === host).length;
  const kept = panes > 0 ? ` · it keeps ${counted(panes, 'pane')}` : '';
  step.log(null, `host ${host} is unreachable: ${link.why}${kept}`);
}

/** That a link which is away is being tried again says nothing new. */
function isNews(before: Link, link: Link): boolean {
  if (link.state === 'connecting') return before.state === 'up';
  return before.state !== link.state || !isSame(detailOf(before), detailOf(link));
}

const detailOf = (link: Link): string | undefined => (link.state === 'up' ? link.platform : link.why);

const isRemoved = (link: Link): boolean => detailOf(link) === detailOf(REMOVED);

const bounded = (link: Link): Link => (link.state === 'up' ? link : { ...link, why: oneLine(link.why, 400) });
