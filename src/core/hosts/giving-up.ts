import type { CommandOf } from '../commands.ts';
import { panesOf, unitOf } from '../lookup.ts';
import { badInput, refused } from '../problem.ts';
import type { End } from '../records.ts';
import { poolOf, writes } from '../roles.ts';
import { followEnd } from '../rules/closure.ts';
import { raiseIncident, withdrawIncidents } from '../rules/incidents.ts';
import { park } from '../rules/parks.ts';
import { gauge } from '../rules/slots.ts';
import type { Attempt, Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import { oneLine } from '../text.ts';
import { hasEnded } from '../unit/states.ts';
import { isStranded, leaveHome } from './homes.ts';
import { awayLink, hostNamed, isUp } from './lookup.ts';
import { ANY, hostOf } from './names.ts';

type Target = Pick<CommandOf<'give-up'>, 'unit' | 'host'>;

export function giveUp(step: Step, target: Target, by: string): void {
  const { attempts, units } = toGiveUp(step.run, target);
  for (const attempt of attempts) fenceOff(step, attempt, `given up on ${attempt.host} by ${by}`, false);
  for (const unit of units) {
    step.log(unit.id, `its worktree on ${hostOf(unit)} is given up by ${by}`);
    leaveHome(step, unit);
  }
}

/** The attempts that are away, and the units with no builder whose worktrees are. Throws if there are none. */
function toGiveUp(run: Run, { unit: id, host }: Target): { attempts: Attempt[]; units: Unit[] } {
  if ((id === undefined) === (host === undefined))
    throw badInput(
      'Name one unit or one host.\nAs in: panefleet give-up UNIT, or panefleet give-up --host NAME',
    );
  if (host !== undefined && !hostNamed(run, host) && !run.hosts.links.has(host))
    throw badInput(`There is no host ${oneLine(host, 80)}.\nTo list the hosts: panefleet status`);
  const among = id === undefined ? [...run.units.values()] : [unitOf(run, id)];
  const isMeant = (each: { host?: string }) => host === undefined || each.host === host;
  const attempts = among.flatMap(panesOf).filter((attempt) => isMeant(attempt) && awayLink(run, attempt));
  const units = among.filter((unit) => isMeant(unit) && isStranded(run, unit));
  if (attempts.length + units.length > 0) return { attempts, units };
  throw refused(whyNothing(run, id === undefined ? hostOf({ host }) : unitOf(run, id)));
}

/** Nomad's word needs no person's. A job that is lost again and again would be started for ever. */
export function allocationGone(step: Step, attempt: Attempt, reason: string): void {
  if (!attempt.host) return;
  const unit = unitOf(step.run, attempt.unit);
  const why = oneLine(reason, 400);
  fenceOff(step, attempt, `lost its job on ${attempt.host}: ${why}`, true);
  const own = unit.attempts.filter(({ role, closedAt }) => role === attempt.role && closedAt !== null);
  const running = own.length - 1 - own.findLastIndex(({ end }) => end?.kind !== 'given-up' || !end.gone);
  const most = step.run.policy.limits.attempts;
  if (most !== null && running > 0 && running % most === 0 && !hasEnded(unit) && unit.state !== 'merging')
    park(step, unit, { class: 'needs-human', why: `its job was lost ${running} times running: ${why}` });
}

export function salvaged(step: Step, id: string, ref: string | null): void {
  const leftover = step.run.hosts.leftovers.get(id);
  if (!leftover) return;
  const { host, unit, attempt, worktree } = leftover;
  step.emit({ type: 'host/salvaged', id });
  withdrawIncidents(step, ({ cause, of }) => cause === 'stuck' && of === id);
  const what = attempt ? `${attempt.key}, which was given up, is closed` : 'its old worktree is retired';
  const work = ref
    ? ` · its work is saved as ${ref}`
    : worktree
      ? ' · it had no work that its branch lacks'
      : '';
  step.log(unit, `on ${host}, ${what}${work}`);
}

export function salvageFailed(step: Step, id: string, why: string): void {
  const leftover = step.run.hosts.leftovers.get(id);
  if (!leftover || leftover.stuck || !isUp(step.run, leftover.host)) return;
  step.emit({ type: 'host/salvage-failed', id });
  const text = `what ${leftover.host} still has of ${leftover.unit} cannot be cleared away, and that is tried again: ${why}`;
  raiseIncident(step, { unit: null, cause: 'stuck', of: id, text });
}

/** From here on the attempt is not live, so nothing that comes from it counts. */
function fenceOff(step: Step, attempt: Attempt, why: string, gone: boolean): void {
  const { run } = step;
  const { key, role, reservedAt, pane, end: before } = attempt;
  const unit = unitOf(run, attempt.unit);
  // An end that was known stands. A report does not, since no closure followed it.
  const stands = before && before.kind !== 'reported';
  const end: End = stands ? before : { kind: 'given-up', why: `${role} ${why}`, gone };
  if (!stands) step.emit({ type: 'attempt/ended', attempt: key, end });
  step.emit({ type: 'attempt/closed', attempt: key });
  withdrawIncidents(step, ({ cause, of }) => cause === 'stuck' && of === key);
  step.log(unit.id, `${role} ${why} · nothing of ${key} can land now · ${gauge(run, poolOf(role))}`);

  const left = { key, reservedAt, pane, gone };
  if (writes(attempt)) leaveHome(step, unit, left);
  else {
    const names = { id: `${run.id}/${key}`, host: hostOf(attempt), run: run.id, unit: unit.id };
    step.emit({ type: 'host/left-over', leftover: { ...names, attempt: left, worktree: null } });
  }
  // A fleet that is stopping waits for a report's closure, and must start no builder in its place.
  followEnd(step, unit, attempt, gone && before && !stands ? { kind: 'interrupted', why } : end);
}

function whyNothing(run: Run, target: Unit | string): string {
  if (typeof target === 'string')
    return isUp(run, target)
      ? `${target} can be reached, so there is nothing to give up.\nTo end a worker there: panefleet close UNIT`
      : `${target} has no pane or worktree to give up.\nTo lift the pin of a unit that waits for it: panefleet edit UNIT --host ${ANY}`;
  const { id, task } = target;
  return isUp(run, task.host)
    ? `Nothing of ${id} is out of reach.\nTo end its worker: panefleet close ${id}`
    : `${id} has nothing on ${task.host}, and only waits for it.\nTo lift its pin: panefleet edit ${id} --host ${ANY}`;
}
