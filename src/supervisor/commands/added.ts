import { unitOf } from '../../core/lookup.ts';
import { countCriteria } from '../../core/plans/lines.ts';
import type { Store } from '../store.ts';
import type { Said } from './asker.ts';
import { stateReply } from './outcomes.ts';

/** Says how many criteria were found, so that a list which was not read as one is noticed. */
export function addedReply(store: Store, id: string): Said {
  const said = stateReply(store, id);
  const { criteria } = unitOf(store.run, id).task;
  return { ...said, message: `${said.message} It has ${countCriteria(criteria.length)}.` };
}
