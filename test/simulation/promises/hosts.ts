import type { Event } from '../../../src/core/events.ts';
import type { Input } from '../../../src/core/inputs.ts';
import { attemptKey, unitOf } from '../../../src/core/lookup.ts';
import type { Attempt, Run } from '../../../src/core/state.ts';
import { isAbout } from '../../../src/core/view/about.ts';
import { fleetView } from '../../../src/core/view/fleet.ts';
import { answers, POOL } from '../model/hosts/sites.ts';
import { isAlive, markerOf, type Pane, type World } from '../model/world.ts';
import { AROUND } from './views.ts';
import { Broken, type Watch } from './watch.ts';

// Promise 15. That the cap counts all hosts together is promise 1's to see.

const hostOf = ({ site }: Pane): string => site?.host ?? 'local';

const isAway = (run: Run, host: string | undefined): boolean =>
  host !== undefined && run.hosts.links.get(host)?.state !== 'up';

const isCutOff = (run: Run, { host, link }: Attempt): boolean => isAway(run, host) || link?.state === 'down';

const attemptOf = (run: Run, key: string): Attempt =>
  [...run.units.values()].flatMap(({ attempts }) => attempts).find((each) => each.key === key) as Attempt;

/** No host gets more panes than it takes, counting those that were given up. Nothing goes where it was not meant to. */
export function hostsAreRespected(world: World): Watch {
  const slots = new Map<string, { seq: number; panes: number }>();
  return {
    decided({ events, run }) {
      for (const event of events) {
        if (event.type !== 'reserved') continue;
        const { host, unit } = event.start;
        const name = host ?? 'local';
        const key = attemptKey(event.start);
        const { hosts = [{ name: 'local', panes: Infinity }] } = run.policy;
        const panes = hosts.find((each) => each.name === name)?.panes ?? 0;
        const { host: pin = name } = unitOf(run, unit).task;
        if (pin !== name) throw new Broken(15, `${key} is pinned to ${pin}, and goes to ${name}`);
        if (isAway(run, host)) throw new Broken(15, `${key} goes to ${name}, which is away`);
        slots.set(markerOf(run, { key }), { seq: slots.size, panes });
      }
    },
    spawning(pane) {
      const { seq, panes } = slots.get(pane.marker) ?? { seq: 0, panes: 0 };
      const before = [...world.panes.values()].filter(
        (other) =>
          isAlive(other) && hostOf(other) === hostOf(pane) && (slots.get(other.marker)?.seq ?? 0) < seq,
      );
      if (before.length >= panes)
        throw new Broken(
          15,
          `${pane.key} starts on ${hostOf(pane)}, which takes ${panes}, beside ${before.length}`,
        );
    },
  };
}

/** Only a person or Nomad ends what cannot be reached, it costs nothing, and a person is told in time. */
export function unreachableIsNotDead(world: World): Watch {
  function judge(input: Input, event: Event, run: Run): void {
    if (event.type !== 'attempt/ended' && event.type !== 'attempt/closed') return;
    const attempt = attemptOf(run, event.attempt);
    const { key, link } = attempt;
    const isGivenUp = world.farm.givenUp.has(markerOf(run, attempt));
    if (isGivenUp && input.type === 'command' && !isCutOff(run, attempt) && link?.state !== 'pending')
      throw new Broken(15, `${key} can be reached, and is given up`);
    if (isGivenUp) world.reached.add(input.type === 'command' ? 'given up' : 'job gone');
    if (isGivenUp || !isCutOff(run, attempt)) return;
    if (event.type === 'attempt/closed')
      throw new Broken(15, `${key} is out of reach, and is taken for closed`);
    if (input.type === 'tick' || input.type === 'launch-failed')
      throw new Broken(15, `${key} is out of reach, and is ended: ${event.end.why}`);
  }
  return {
    decided({ input, events, run }) {
      if (!world.farm.isUsed) return;
      for (const event of events) judge(input, event, run);
      for (const event of events) {
        if (event.type !== 'attempt/ended' || event.end.kind !== 'given-up') continue;
        const { unit } = attemptOf(run, event.attempt);
        // Another of its panes may have died by itself, and be given up only in its closure.
        const deaths = events.filter((each) => {
          const closed = each.type === 'attempt/closed' && attemptOf(run, each.attempt);
          return closed && closed.unit === unit && closed.end?.kind === 'died';
        });
        if (events.filter((each) => each.type === 'unit/spent' && each.unit === unit).length > deaths.length)
          throw new Broken(15, `${unit} pays for its host`);
      }
      const check = [
        ...run.queue.slots,
        ...run.queue.batches.filter(({ state }) => state === 'checking'),
      ].find(({ host }) => isAway(run, host));
      if (check) throw new Broken(15, `a check waits on ${check.host}, which is away`);
      if (events.some(({ type }) => type === 'queue/batch-cut-off')) world.reached.add('check cut off');
    },
    settled(run) {
      const { attention } = fleetView(run, AROUND);
      for (const { key, unit } of [...run.live.values()].filter((attempt) => isCutOff(run, attempt)))
        if (!attention.some((item) => item.kind === 'unreachable' && isAbout(item, unit)))
          throw new Broken(15, `${key} is out of reach for good, and nobody is told`);
    },
  };
}

/** What a given-up attempt made, and was not fetched before, reaches neither BASE nor GitHub. */
export function givenUpLandsNothing(world: World): Watch {
  const { git, farm } = world;
  const unfetched = new Map<string, Pane>();
  function requireClean(sha: string): void {
    for (const [commit, { marker, key }] of unfetched)
      if (farm.givenUp.has(marker) && git.contains(sha, commit))
        throw new Broken(15, `${key} was given up, and its commit lands`);
  }
  return {
    committed({ pane, sha }) {
      if (pane.site) unfetched.set(sha, pane);
    },
    fetched({ pane, sha }) {
      for (const commit of farm.givenUp.has(pane.marker) ? [] : unfetched.keys())
        if (git.contains(sha, commit) && unfetched.get(commit) === pane) unfetched.delete(commit);
    },
    spawning(pane) {
      const other = [...world.panes.values()].find(
        (other) =>
          other.role === 'builder' &&
          isAlive(other) &&
          other.site === pane.site &&
          other.branch === pane.branch,
      );
      if (other && pane.site && pane.role === 'builder')
        throw new Broken(15, `${pane.key} starts in the worktree where ${other.key} still writes`);
    },
    landing: ({ commit }) => requireClean(commit),
    pushing: ({ sha }) => requireClean(sha),
  };
}

/** A unit's worktree is used again, or else it is salvaged once its host answers. So is a pane that was given up. */
export function nothingIsLeftBehind(world: World): Watch {
  /** The host of each, by `HOST BRANCH`. */
  const owed = new Map<string, string>();
  const hasWorktree = (host: string, branch: string) =>
    (host === 'local' ? world.git : world.farm.sites.get(host))?.worktrees.has(branch);
  return {
    decided({ events }) {
      for (const event of events) {
        const { host, worktree } = event.type === 'host/left-over' ? event.leftover : {};
        if (host && worktree && host !== POOL) owed.set(`${host} ${worktree.branch}`, host);
      }
    },
    salvaging: ({ host, branch }) => void owed.delete(`${host} ${branch}`),
    spawning(pane) {
      if (pane.role !== 'builder') return;
      for (const host of ['big', 'small', 'local']) {
        const isOwed = owed.has(`${host} ${pane.branch}`);
        if (isOwed && (host === hostOf(pane) || host === 'local'))
          throw new Broken(15, `${pane.key} starts before its old worktree on ${host} is salvaged`);
        if (!isOwed && host !== hostOf(pane) && hasWorktree(host, pane.branch))
          throw new Broken(15, `${pane.key} starts on ${hostOf(pane)}, and its worktree is on ${host}`);
      }
    },
    settled() {
      for (const { marker, key, site } of world.panes.values())
        if (site && world.farm.givenUp.has(marker) && answers(world, site.host))
          throw new Broken(15, `${key} was given up, and is left on ${site.host}, which answers`);
      for (const [what, host] of owed)
        if (host === 'local' || answers(world, host)) throw new Broken(15, `${what} is never salvaged`);
    },
  };
}
