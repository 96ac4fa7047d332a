import { join } from 'node:path';
import { Problem } from '../core/problem.ts';
import type { Answers, Query } from '../core/view/queries.ts';
import { loadBundle } from '../files/bundles/load.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type * as Stored from '../storage/queries.ts';

let stored: typeof Stored | undefined;

/** Reading a journal takes the rules and their schemas, which a client loads only when no supervisor answers. */
export function fromJournal<Value>(read: (queries: typeof Stored) => Value): Value {
  stored ??= loadBundle<typeof Stored>(join(import.meta.dirname, 'stored.cjs'));
  try {
    return read(stored);
  } catch (error) {
    // That bundle has a class of its own for these.
    const { status, message } = error as Problem;
    throw status ? new Problem(status, message) : error;
  }
}

export const storedAnswer = <Asked extends Query>(fleet: FleetPaths, asked: Asked) =>
  fromJournal((queries) => queries.answerFromJournal(fleet, asked) as Answers[Asked['type']] | null);
