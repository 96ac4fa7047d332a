import { Problem } from '../core/problem.ts';

let last = '';

/** Writes to the supervisor's own log. The same trouble over and over is written once. */
export function logTrouble(doing: string, error: unknown): void {
  const detail =
    error instanceof Problem ? error.message : error instanceof Error ? error.stack : String(error);
  const line = `${doing}: ${detail}`;
  if (line !== last) console.error(`${new Date().toISOString()} ${line}`);
  last = line;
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
