import type { Size } from './page.ts';
import type { State } from './state.ts';

/** The rows of a panel's border. */
export const BORDER = 2;

export const isTooSmall = ({ width, height }: Size): boolean => width < 40 || height < 14;

export const isNarrow = (width: number): boolean => width < 72;

export const headerRowsOf = ({ banner, fleet, fleets }: State): number =>
  (banner || fleets?.length ? 3 : 2) + (fleet?.hosts ? 1 : 0);
