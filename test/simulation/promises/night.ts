import { reachableAttempts } from '../../../src/core/hosts/lookup.ts';
import { isPlaceable } from '../../../src/core/hosts/placing.ts';
import { unitOf } from '../../../src/core/lookup.ts';
import { markerOf, type World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** Promise 13. */
export function nightNeedsNobody(world: World): Watch {
  const resets = new Map<string, number>();
  return {
    began: () => resets.clear(),
    decided({ input, events, run }) {
      if (input.type === 'command' && input.command.type === 'autopilot' && input.command.on) resets.clear();
      for (const event of events) {
        if (event.type === 'reserved' && world.now < (resets.get(event.start.agent) ?? 0))
          throw new Broken(13, `${event.start.agent} is started before its usage limit is reset`);
        if (event.type === 'limit-lifted')
          for (const [agent, at] of resets) if (at <= world.now) resets.delete(agent);
        const pane = 'attempt' in event ? world.panes.get(markerOf(run, { key: event.attempt })) : undefined;
        const attempt = pane && run.units.get(pane.unit)?.attempts.find(({ key }) => key === pane.key);
        if (!attempt?.stall?.limit || attempt.end?.kind !== 'limited') continue;
        const isFirst = !run.usageLimits.some(
          ({ account, liftedAt, since }) =>
            account === attempt.agent && liftedAt === null && since !== world.now,
        );
        if (event.type === 'attempt/ended' && isFirst && !resets.has(attempt.agent))
          resets.set(attempt.agent, attempt.stall.until ?? 0);
        if (
          event.type === 'attempt/closed' &&
          events.some((each) => each.type === 'unit/spent' && each.unit === attempt.unit)
        )
          throw new Broken(13, `${attempt.unit} pays for a usage limit`);
      }
      const open = [...reachableAttempts(run)].filter(({ end, attached }) => !end && !attached);
      const limited = open.find(({ stall }) => stall?.limit);
      if (limited) throw new Broken(13, `${limited.key} holds a slot at a usage limit`);
      const asker = open.find(({ asked, conversation, role }) => asked && conversation && role === 'builder');
      if (!asker || !run.autopilot || run.usageLimits.some(({ liftedAt }) => liftedAt === null)) return;
      const waiting = [...run.units.values()].find(
        ({ id, state, after, attempts, worktree }) =>
          state === 'held' &&
          after.length === 0 &&
          attempts.every(({ closedAt }) => closedAt !== null) &&
          worktree !== 'retiring' &&
          isPlaceable(run, unitOf(run, id), 'builder') &&
          !run.queue.line.has(id),
      );
      if (waiting)
        throw new Broken(13, `${asker.key} holds a slot with a question, while ${waiting.id} waits`);
    },
  };
}
