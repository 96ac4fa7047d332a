import { Problem } from '../core/problem.ts';
import { stackOf } from '../files/bundles/stack.ts';
import { mask } from '../secrets/known.ts';

let last = '';

/** Writes to the supervisor's own log. The same trouble over and over is written once. */
export function logTrouble(doing: string, error: unknown): void {
  const seen = `${doing} ${error}`;
  if (seen === last) return;
  last = seen;
  console.error(
    mask(
      `${new Date().toISOString()} ${doing}: ${error instanceof Problem ? error.message : stackOf(error)}`,
    ),
  );
}

/** For callbacks that nothing awaits: logs what `act` throws, and returns whether it got through. */
export const guarded =
  <Args extends unknown[]>(doing: string, act: (...args: Args) => void) =>
  (...args: Args): boolean => {
    try {
      act(...args);
      return true;
    } catch (error) {
      logTrouble(doing, error);
      return false;
    }
  };
