import { counted } from '../../core/text.ts';
import { logTrouble } from '../../storage/log.ts';
import type { ActiveRun } from '../active-run.ts';
import type { Said } from './asker.ts';

/** Closes a run's panes on the record. The supervisor then ends any that are left, and itself. */
export async function stopRun(active: ActiveRun | null, by: string): Promise<Said> {
  const live = () => [...(active?.store.run.live.values() ?? [])];
  const panes = counted(live().length, 'pane');
  try {
    active?.windDown();
    active?.workers.tick();
    active?.store.feed({ type: 'command', command: { type: 'stop' }, by });
    await active?.store.until(({ landing }) => !landing && live().every(({ stuck }) => stuck));
  } catch (error) {
    logTrouble('stopping', error);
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
