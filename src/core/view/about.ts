import type { Attention } from './types.ts';

export const isAbout = ({ unit, units }: Attention, id: string): boolean =>
  unit === id || (units?.includes(id) ?? false);
