import { counted } from '../../core/text.ts';
import type { Campaign } from '../campaign.ts';
import { logTrouble } from '../log.ts';
import type { Said } from './obey.ts';

/** Closes a run's panes on the record. The supervisor then ends any that are left, and itself. */
export async function stopRun(campaign: Campaign | null, by: string): Promise<Said> {
  const live = () => [...(campaign?.store.run.live.values() ?? [])];
  const panes = counted(live().length, 'pane');
  try {
    campaign?.windDown();
    campaign?.workers.tick();
    campaign?.store.feed({ type: 'order', order: { type: 'stop' }, by });
    await campaign?.store.until(({ landing }) => !landing && live().every(({ stuck }) => stuck));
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
