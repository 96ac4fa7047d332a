import { loadYoga } from 'yoga-layout/load';

/** The build gives Ink this for its layout engine, whose own top-level await would rule out a cached bundle. */
const yoga = {};
export default yoga;

/** Ink can draw once this has resolved. */
export async function loadLayoutEngine(): Promise<void> {
  Object.assign(yoga, await loadYoga());
}
