const TICK_MS = 1000;
const LONGEST_TICK_MS = 5000;

/**
 * Counts the time that the machine is awake, and calls `onLimit` when `limitMs` of it have passed.
 * Timers run on through sleep on macOS, so a tick that comes very late counts for only a few seconds.
 * Returns a function that stops the clock and gives its reading.
 */
export function startAwakeClock(limitMs: number | null, onLimit: () => void): () => number {
  let awake = 0;
  let last = performance.now();
  let timer: NodeJS.Timeout | undefined;
  const read = (): number => {
    const now = performance.now();
    awake += Math.min(now - last, LONGEST_TICK_MS);
    last = now;
    return awake;
  };
  const tick = (): void => {
    const left = (limitMs ?? Number.POSITIVE_INFINITY) - read();
    if (left <= 0) onLimit();
    else timer = setTimeout(tick, Math.min(left, TICK_MS));
  };
  tick();
  return () => {
    clearTimeout(timer);
    return Math.round(read());
  };
}
