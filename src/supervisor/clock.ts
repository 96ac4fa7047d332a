/** A tick comes every second. A gap this long between two inputs means that the machine slept, or all but. */
const SLEPT_MS = 5000;
/** Less than this is let add up. */
const LEAST_JUMP_MS = 1000;

/**
 * Limits run on the monotonic clock, and the journal has the wall clock's times. The function that this returns
 * says how much further the wall clock has gone since it was last asked. `notBefore` is the journal's last time.
 */
export function watchClock(notBefore: number): () => number {
  let wall = Math.max(Date.now(), notBefore);
  let steady = performance.now();
  return () => {
    const passed = performance.now() - steady;
    steady += passed;
    if (passed <= SLEPT_MS) wall += passed;
    const jump = Math.round(Date.now() - wall);
    if (Math.abs(jump) < LEAST_JUMP_MS) return 0;
    wall += jump;
    return jump;
  };
}
