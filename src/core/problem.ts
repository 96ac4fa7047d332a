/** An error meant for a person: the cause, then what to do. It carries the exit status. */
export class Problem extends Error {
  constructor(
    readonly status: 1 | 2 | 3,
    message: string,
  ) {
    super(message);
  }
}

export const failed = (message: string): Problem => new Problem(1, message);

/** Wrong usage or unreadable input. */
export const badInput = (message: string): Problem => new Problem(2, message);

/** Held or refused by a rule. */
export const refused = (message: string): Problem => new Problem(3, message);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Ends a switch over a union: with a case left out it does not compile. */
export function unhandled(value: never): never {
  throw new Error(`Nothing handles ${JSON.stringify(value)}`);
}
