import { isDeepStrictEqual } from 'node:util';
import type { Run, Unit } from '../../../src/core/state.ts';
import { replay } from '../model/supervisor.ts';
import { markerOf, type World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** Promise 10, over a crash and over the start of a new run. */
export function nothingLostOrRepeated(world: World): Watch {
  const { git } = world;
  const launched = new Set<string>();
  const reported = new Set<string>();
  const unheard = new Set<string>();
  let last: Run | null = null;
  const requireSame = (run: Run, replayed: Run) => {
    if (!isDeepStrictEqual(run, replayed)) throw new Broken(10, 'the journal replays to another state');
  };
  return {
    crashed(run) {
      last = run;
    },
    began({ old, run }) {
      last = run;
      for (const unit of old?.units.values() ?? []) requireCarried(unit, run);
    },
    booted(run) {
      if (last) requireSame(last, run);
      unheard.clear();
      for (const { marker, final, spool } of world.panes.values())
        if (final && spool.includes(final)) unheard.add(marker);
    },
    finished: ({ marker }) => void reported.add(marker),
    spawning({ marker, key }) {
      // Only a pane that was lost before anyone knew of it, and had not reported, may be started again.
      if (launched.has(marker) || reported.has(marker) || world.panes.has(marker))
        throw new Broken(10, `${key} is started twice`);
    },
    decided({ input, events, run }) {
      for (const event of events) {
        if (event.type === 'attempt/launched') launched.add(markerOf(run, { key: event.attempt }));
        if (event.type !== 'attempt/ended' || !unheard.has(markerOf(run, { key: event.attempt }))) continue;
        const { end } = event;
        const sooner =
          end.kind === 'reported' || (end.kind === 'parked' && !end.park.why.includes('Minutes'));
        if (!sooner && end.kind !== 'closed' && end.kind !== 'given-up' && input.type !== 'command')
          throw new Broken(
            10,
            `${event.attempt} reported while the supervisor was down, and ends as: ${end.why}`,
          );
      }
    },
    landing({ unit, sha }) {
      if (git.contains(git.branches.get(world.base) as string, sha))
        throw new Broken(10, `${unit} is merged twice`);
    },
    settled(run) {
      requireSame(run, replay(world.journal));
      const base = git.branches.get(world.base) as string;
      for (const { id, mergeCommit, head } of run.units.values()) {
        if (
          mergeCommit &&
          !git.contains(base, run.delivery === 'local' ? (head?.sha as string) : mergeCommit)
        )
          throw new Broken(10, `${id} has MERGED=t, and BASE does not contain it`);
      }
    },
  };
}

function requireCarried(unit: Unit, run: Run): void {
  if (
    ['merged', 'accepted', 'declined'].includes(unit.state) ||
    (unit.state === 'delivered' && unit.github.pull?.state !== 'open')
  )
    return;
  const essence = ({ task, answers, park, spent, grants, head, findings, startSha }: Unit) => ({
    ...{ task, answers, spent, grants, head, findings, startSha },
    park: park && { ...park, from: null },
  });
  const carried = run.units.get(unit.id);
  // What comes after work that the new BASE lacks is parked for that.
  const parkedAnew = unit.after.length > 0 && (!unit.park || unit.park.dependency) && carried?.park;
  if (
    !carried ||
    !isDeepStrictEqual(essence(carried), essence(parkedAnew ? { ...unit, park: parkedAnew } : unit))
  )
    throw new Broken(10, `${unit.id} is not whole in the new run`);
}
