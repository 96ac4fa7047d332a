import type { Env } from '../core/words.ts';
import { environmentFor, type Fleet, placesOf } from './own-checkout.ts';
import { slotEnv } from './slots.ts';

/** Set by a git hook or alias, they would point git at the checkout that panefleet was started in. */
const OTHER_CHECKOUT = /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|PREFIX)$/;

/** For a person's shell, editor or dev server: all of their own with no wall, but this checkout's paths and ports. */
export async function personsEnvironment(
  fleet: Fleet & Parameters<typeof slotEnv>[0],
  checkout: string,
  unit: string,
  given: Env,
): Promise<Env> {
  const own = Object.fromEntries(Object.entries(given).filter(([name]) => !OTHER_CHECKOUT.test(name)));
  return {
    ...environmentFor(own, placesOf(fleet, checkout)),
    ...(await slotEnv(fleet, checkout, unit)),
    PWD: checkout,
  };
}
