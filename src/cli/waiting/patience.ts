import type { FleetView } from '../../core/view/types.ts';
import type { FleetPaths } from '../../storage/paths.ts';

/** With no `seconds` a wait has no limit. `signal` calls it off. */
export type Patience = { seconds?: number; signal?: AbortSignal };

/** A longer delay overflows Node's timers, which then fire at once. */
const LONGEST_MS = 2 ** 31 - 1;

/** Follows the fleet until `judge` finds something. `null` once the time is up. */
export async function within<Found>(
  { seconds, signal }: Patience,
  fleet: FleetPaths,
  judge: (view: FleetView) => Found | false | Promise<Found | false>,
): Promise<Found | null> {
  const { followUntil } = await import('../follow.ts');
  const limit =
    seconds === undefined ? undefined : AbortSignal.timeout(Math.min(Math.ceil(seconds * 1000), LONGEST_MS));
  const either = AbortSignal.any([limit, signal].filter((each) => each !== undefined));
  return followUntil<Found>(fleet, judge, either).catch((error: unknown) => {
    if (error === limit?.reason) return null;
    throw error;
  });
}
