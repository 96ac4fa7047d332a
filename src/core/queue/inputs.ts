import type { CheckLog } from '../records.ts';
import type { Landed, MergeMade, MergeTrial } from '../results.ts';
import type { Clashes, QueueEvent } from './events.ts';

export type QueueInput =
  | { type: 'clashes-tried'; unit: string; clashes: Clashes }
  /** What came of each entry, or the checkout that has BASE checked out. */
  | { type: 'batch-made'; batch: number; result: MergeMade[] | { checkedOut: string } }
  | { type: 'merge-tried'; batch: number; alone: boolean; result: MergeTrial; logs: CheckLog[] }
  | { type: 'landed'; result: Landed }
  | Extract<QueueEvent, { type: 'queue/tree-passed' | 'queue/pass-dropped' }>;
