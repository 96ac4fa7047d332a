import { Problem } from '../../core/problem.ts';
import { judgeScript } from './walk.ts';

export type Ruling = { allowed: true } | { allowed: false; why: string };

/** The guard's ruling on one shell line. It runs nothing, and where it cannot tell, it allows. */
export function judgeCommand(command: string): Ruling {
  try {
    judgeScript(command);
  } catch (error) {
    if (error instanceof Problem) return { allowed: false, why: error.message };
    // A line nested deeper than the stack is one that the guard cannot tell about.
    if (!(error instanceof RangeError)) throw error;
  }
  return { allowed: true };
}
