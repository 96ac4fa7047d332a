import { usesGithub } from '../../src/core/github/census.ts';
import { faultOf } from '../../src/core/goals/check.ts';
import { isUnreachable } from '../../src/core/hosts/lookup.ts';
import type { PreparedCommand } from '../../src/core/inputs.ts';
import type { Run, Unit } from '../../src/core/state.ts';
import { isGoal } from '../../src/core/unit/states.ts';
import { isAbout } from '../../src/core/view/about.ts';
import { fleetView, isSettled } from '../../src/core/view/fleet.ts';
import { reopenPulls } from './model/github/others.ts';
import { acceptanceOf } from './model/goals.ts';
import { HOST_MOVES } from './model/hosts/moves.ts';
import { ALL_HOSTS, answers, isInReach } from './model/hosts/sites.ts';
import { sendCommand } from './model/person.ts';
import { boot, feed, runOf } from './model/supervisor.ts';
import { livePanes, type World } from './model/world.ts';
import { everything, killTmux, MINUTE, passTime } from './moves.ts';
import { AROUND } from './promises/views.ts';
import { Broken, witness } from './promises/watch.ts';

const MOST_ROUNDS = 1500;
const MOST_VISITS = 40;

/** The person has gone, and the workers are as bad as ever. The run has to come to rest, and say so truly. */
export function leaveAlone(world: World): void {
  for (let round = 0, quiet = 0; round < MOST_ROUNDS; round++) {
    if (!world.supervisor) boot(world);
    for (const { key, attached } of runOf(world).live.values())
      if (attached) feed(world, { type: 'attended', attempt: key, on: false });
    const entries = world.journal.length;
    everything(world);
    if (finishStopping(world)) boot(world);
    quiet = world.journal.length > entries ? 0 : quiet + 1;
    // What GitHub did in one round is asked in the next, perhaps by an effect that has yet to start.
    if (quiet < (usesGithub(runOf(world)) ? 3 : 1)) continue;

    const isClearing = [...runOf(world).hosts.leftovers.values()].some(
      ({ stuck, host }) => stuck && answers(world, host),
    );
    const settled =
      !isClearing && isSettled(runOf(world)) && !livePanes(world).some((pane) => isInReach(world, pane));
    passTime(world, (settled ? 3000 : 20) * MINUTE);
    if (!settled) continue;
    // An outage is waited out for a while only, and what waited for GitHub parks later.
    const wentOn = world.journal
      .slice(entries)
      .some((line) =>
        JSON.parse(line).events.some(
          ({ type }) => !['limit-lifted', 'logged', 'host/overdue'].includes(type),
        ),
      );
    if (wentOn && !world.hub.down && !runOf(world).baseRed)
      throw new Broken(8, 'the run was called settled, and went on');
    return witness(world, 'settled', runOf(world));
  }
  throw new Broken(8, 'the run does not come to rest');
}

/** Workers behave from now on, and a person does what the status asks for. That has to finish the run. */
export function seeThrough(world: World): void {
  const { git, policy } = world;
  world.trouble = 0;
  if (world.farm.isUsed) mendHosts(world);
  world.outages.clear();
  world.serviceDown = false;
  world.baseCheckedOut = false;
  world.hub.down = false;
  reopenPulls(world);
  for (const pull of world.hub.pulls.values()) pull.blocked = false;
  world.header = { builders: 3, reviewers: 2, total: null };
  world.policy = {
    ...policy,
    limits: { ...policy.limits, runUsd: null },
    ...(world.farm.isUsed && { hosts: ALL_HOSTS }),
  };
  for (let visit = 0; visit < MOST_VISITS; visit++) {
    const base = git.branches.get(world.base) as string;
    if (!git.isGreen(base)) git.branches.set(world.base, git.mend(base));
    sendCommand(world, () => ({ type: 'ack' }));
    if (runOf(world).github.frozen) sendCommand(world, () => ({ type: 'freeze', on: false }));
    sendCommand(world, () => ({ type: 'autopilot', on: true }));
    leaveAlone(world);
    const run = runOf(world);
    const commands = [...run.units.values()].flatMap((unit) => remedy(run, unit) ?? []);
    if (commands.length === 0 && (run.outcome || run.units.size === 0)) {
      world.reached.add(`outcome ${run.outcome}`);
      return;
    }
    for (const command of commands) sendCommand(world, () => command);
  }
  const open = fleetView(runOf(world), AROUND).units.filter(({ state }) => state !== 'merged');
  throw new Broken(8, `the run has no end: ${open.map(({ id, state, note }) => `${id} ${state} (${note})`)}`);
}

/** They come back, perhaps after the person has given up all that the inbox offered, and the run has gone on. */
function mendHosts(world: World): void {
  const offer = () => fleetView(runOf(world), AROUND).attention.find(({ kind }) => kind === 'unreachable');
  for (let item = world.dice.chance(0.6) && offer(); item; item = offer()) {
    const { host, unit } = item;
    const target = host ? { host } : { unit: unit ?? '' };
    if (!sendCommand(world, () => ({ type: 'give-up', ...target })))
      throw new Broken(15, `the inbox offers to give up ${host ?? unit}, and that is refused`);
  }
  leaveAlone(world);
  world.farm.poolIsFull = false;
  HOST_MOVES.heal(world);
}

/** `stop` ends the supervisor and its tmux server once all that can be closed is. */
export function finishStopping(world: World): boolean {
  const { stopping, run } = world.supervisor ?? {};
  if (
    !stopping ||
    !run ||
    run.landing ||
    [...run.live.values()].some((attempt) => !attempt.stuck && !isUnreachable(run, attempt))
  )
    return false;
  killTmux(world);
  return true;
}

/** A unit that stands still and asks for nothing has none, and so keeps the run from its end. */
function remedy(run: Run, known: Unit): PreparedCommand | null {
  const { id: unit, state, rest, head, proposal } = known;
  const need = fleetView(run, AROUND).attention.find(
    (item) => isAbout(item, unit) && item.kind !== 'incident',
  );
  switch (need?.kind) {
    case 'approval':
      return { type: 'approve', unit, sha: head?.sha ?? '' };
    case 'merge':
      return { type: 'merge', unit };
    case 'post':
      return { type: 'post', unit, yes: true };
    case 'thread':
      return { type: 'follow-up', unit };
    case 'proposal':
      return proposal && !faultOf(run, proposal.plan) ? acceptanceOf(unit, known) : { type: 'decline', unit };
    case 'stopped':
      return isGoal(known) ? { type: 'respawn', unit } : { type: 'dispatch', units: [unit] };
    case 'budget':
      return { type: 'grant', unit, why: 'once more' };
    case 'question':
      return { type: 'answer', unit, text: 'yes' };
    case 'refusal':
      return need.refusal ? { type: 'allow', refusals: [need.refusal], unit } : null;
    case 'parked':
      return { type: 'unpark', unit };
  }
  if (rest !== 'closed' || state === 'parked') return null;
  if (isGoal(known)) return state === 'unplanned' ? { type: 'respawn', unit } : null;
  return state === 'built' ? { type: 'review', unit } : { type: 'dispatch', units: [unit] };
}
