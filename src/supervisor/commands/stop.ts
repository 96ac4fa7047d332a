import { setTimeout as sleep } from 'node:timers/promises';
import { isUnreachable, isUp } from '../../core/hosts/lookup.ts';
import { hostOf } from '../../core/hosts/names.ts';
import type { Run } from '../../core/state.ts';
import { counted } from '../../core/text.ts';
import { logTrouble } from '../../storage/log.ts';
import type { ActiveRun } from '../active-run.ts';
import type { Said } from './asker.ts';

/** What is not salvaged by then stays on its host for the next supervisor. */
const SALVAGE_MS = 20_000;

/** Closes a run's panes on the record. The supervisor then ends any that are left, and itself. */
export async function stopRun(active: ActiveRun | null, by: string): Promise<Said> {
  const live = () => [...(active?.store.run.live.values() ?? [])];
  const panes = counted(live().length, 'pane');
  try {
    active?.windDown();
    active?.workers.tick();
    active?.store.feed({ type: 'command', command: { type: 'stop' }, by });
    await active?.sites.tried();
    await active?.store.until(
      (run) => !run.landing && live().every((each) => each.stuck || isUnreachable(run, each)),
    );
    if (active) await Promise.race([active.store.until(isSalvaged), sleep(SALVAGE_MS, null, { ref: false })]);
  } catch (error) {
    logTrouble('stopping', error);
  }
  const away = live().filter((attempt) => active && isUnreachable(active.store.run, attempt));
  await active?.stopHosts();
  if (away.length > 0) {
    const hosts = [...new Set(away.map(hostOf))].join(', ');
    const units = [...new Set(away.map(({ unit }) => unit))].join(', ');
    return {
      status: 1,
      message: `Stopped, but ${hosts} cannot be reached, so the panes of ${units} may work on there.\nTo close them once it is back: panefleet stop`,
    };
  }
  const stuck = live().flatMap(({ stuck, unit }) => (stuck ? unit : []));
  if (stuck.length === 0) {
    return {
      status: 0,
      message: `Stopped, with ${panes} closed and all work kept.\nTo go on: panefleet resume`,
    };
  }
  return {
    status: 1,
    message: `Stopped, but processes of ${stuck.join(', ')} would not end.\nFor their ids: panefleet status`,
  };
}

const isSalvaged = (run: Run): boolean =>
  [...run.hosts.leftovers.values()].every(({ host, stuck }) => stuck || !isUp(run, host));
