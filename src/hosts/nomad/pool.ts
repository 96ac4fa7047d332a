import type { Pool, PoolOptions } from './interface.ts';

/** Returns at once, and asks Nomad meanwhile. */
export function nomadPool({ name }: PoolOptions): Pool {
  throw new Error(`The pool ${name} is not built yet.`);
}
