import { failed } from '../core/problem.ts';
import type { FleetView } from '../core/view/types.ts';
import { subscribe } from '../protocol/subscription.ts';
import type { FleetPaths } from '../storage/paths.ts';

type Judge<Result> = (view: FleetView) => Result | Promise<Result>;

/**
 * Follows the fleet, across restarts of its supervisor, until `judge` returns something truthy or
 * throws, or until `signal` aborts, which throws its reason. Views are judged one at a time, in order.
 */
export function followUntil<Result>(
  fleet: FleetPaths,
  judge: Judge<Result | false | undefined>,
  signal?: AbortSignal,
): Promise<Result> {
  const ended = new AbortController();
  return new Promise<Result>((resolve, reject) => {
    let judging = Promise.resolve();
    const subscription = subscribe(fleet, {
      view(view) {
        judging = judging
          .then(async () => {
            const result = view && !ended.signal.aborted && (await judge(view));
            if (result) resolve(result);
          })
          .catch(reject);
      },
      problem: (message) => reject(failed(message)),
    });
    ended.signal.onabort = subscription.close;
    signal?.addEventListener('abort', () => reject(signal.reason), { signal: ended.signal });
    signal?.throwIfAborted();
  }).finally(() => ended.abort());
}
