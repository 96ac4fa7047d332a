import { join } from 'node:path';
import { loadBundle } from '../../files/bundles/load.ts';
import type * as PriceTable from './price-table.ts';

let table: typeof PriceTable | undefined;

/** Loads the price table when it is first needed. */
export const listPrice: typeof PriceTable.listPrice = (reply, at) => {
  table ??= loadBundle<typeof PriceTable>(join(import.meta.dirname, 'prices.cjs'));
  return table.listPrice(reply, at);
};
