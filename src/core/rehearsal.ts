import { decide } from './decide.ts';
import type { PreparedCommand } from './inputs.ts';
import { Problem } from './problem.ts';
import type { Run } from './state.ts';

/** The commands that a person is asked something for before they are sent. */
export const REHEARSED = ['reply', 'reopen', 'edit', 'grant', 'park', 'approve', 'land', 'reject'] as const;

/** Such a command, before the person's words for it are there. `sha` is the head that a verdict would be on. */
export type Rehearsal = { of: (typeof REHEARSED)[number]; unit: string; sha?: string };

const TAKEN = Symbol('taken');

/** Why the rules would refuse a command now; `null` if they would take it. It stops before the first change. */
export function refusalOf(run: Run, rehearsal: Rehearsal, now: number): string | null {
  const stop = (): never => {
    throw TAKEN;
  };
  try {
    const step = { run, now, events: [], claimSeat: () => null, emit: stop, log: stop, move: stop };
    decide(step, { type: 'command', command: commandFor(rehearsal), by: 'a person' });
  } catch (error) {
    if (error instanceof Problem) return error.message;
    if (error !== TAKEN) throw error;
  }
  return null;
}

function commandFor({ of: type, unit, sha = '' }: Rehearsal): PreparedCommand {
  const words = { text: '…', why: '…', findings: ['…'], class: 'needs-human' as const };
  const task = { prompt: '…', title: '…', listed: [] };
  return { type, unit, sha, task, ...words };
}
