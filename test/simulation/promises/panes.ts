import { isDeepStrictEqual } from 'node:util';
import { livePanes, markerOf, type World } from '../model/world.ts';
import { Broken, type Watch } from './watch.ts';

/** Promise 2. Limits are the business of promise 8. */
export function paneTellsWhoIsAlive(world: World): Watch {
  const doomed = new Set<string>();
  return {
    decided({ input, events, run }) {
      for (const event of events) {
        if (event.type !== 'attempt/ended') continue;
        const marker = markerOf(run, { key: event.attempt });
        const pane = world.panes.get(marker);
        const { kind, why } = event.end;
        doomed.add(marker);
        if (
          !pane?.running ||
          ['reported', 'parked', 'given-up'].includes(kind) ||
          input.type === 'launch-failed'
        )
          continue;
        const asked = input.type === 'command' && kind !== 'died';
        // A judge is closed when what it judges no longer counts, and anyone when GitHub ends the unit.
        const needless = kind === 'closed' && (pane.role !== 'builder' || input.type.startsWith('github/'));
        // It met a usage limit, was left with nothing said, or stood at its agent's own dialog.
        const { stall, reopened } = run.live.get(event.attempt) ?? {};
        const givesWay =
          kind === 'limited' ? stall?.limit : kind === 'closed' ? reopened : kind === 'interrupted' && stall;
        if (!asked && !needless && !givesWay)
          throw new Broken(2, `${pane.key} is alive, and was ended: ${why}`);
      }
    },
    killing({ marker, key }) {
      if (!doomed.has(marker)) throw new Broken(2, `${key} is killed, and the journal gives no reason`);
    },
  };
}

/** Promise 3. */
export const oneWriter = (world: World): Watch => ({
  spawning(pane) {
    const other = livePanes(world).find(
      ({ unit, role }) => unit === pane.unit && (role === 'builder' || pane.role === 'builder'),
    );
    if (other) throw new Broken(3, `${pane.key} starts while ${other.key} is alive`);
  },
});

/** Promise 4. */
export const doneEndsTheWorker = (world: World): Watch => ({
  decided({ input, events, run }) {
    for (const event of events) {
      if (event.type !== 'attempt/closed' && event.type !== 'attempt/ended') continue;
      const pane = world.panes.get(markerOf(run, { key: event.attempt }));
      if (event.type === 'attempt/closed' && pane && livePanes(world).includes(pane))
        throw new Broken(4, `${pane.key} is recorded as closed, and a process of it lives`);
      if (
        event.type === 'attempt/ended' &&
        event.end.kind === 'reported' &&
        !isDeepStrictEqual(event.end.report, pane?.final)
      )
        throw new Broken(4, `a report counts for ${event.attempt} that was not its worker_done`);
    }
    if (input.type !== 'reported') return;
    const attempt = run.live.get(input.attempt);
    if (!attempt && events.length > 0)
      throw new Broken(4, `${input.attempt} is closed, and its report counted`);
    if (attempt && !attempt.end && input.report === world.panes.get(markerOf(run, attempt))?.final)
      throw new Broken(4, `${attempt.key} has reported, and is left open`);
  },
  verifying(branch) {
    const writer = livePanes(world).find((pane) => pane.role === 'builder' && pane.branch === branch);
    if (writer) throw new Broken(4, `${branch} is verified while ${writer.key} is alive`);
  },
});
