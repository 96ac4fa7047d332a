/** The tokens of one reply. No token is in two of these, and reasoning is output. */
export type Tokens = { input: number; cacheRead: number; cacheWrite: number; output: number };

export type Reply = {
  /** A reply that is recorded again under the same id replaces the earlier account of it. */
  id: string;
  model: string;
  provider?: string;
  tokens: Tokens;
  /** What the CLI itself says that it cost. */
  usd?: number;
  /** Where the record tells how it was paid for, which outranks what the login says. */
  flatRate?: boolean;
};

export type Question = { question: string; options: string[] };

/** One thing that happened in a conversation, in words that are the same for every CLI. */
export type Entry = {
  /** Milliseconds since the epoch. */
  at: number;
  /** Of a subagent: it is paid for, and is otherwise no part of the conversation. */
  aside?: boolean;
} & (
  | { kind: 'conversation'; id: string }
  /** Said to the model, by a person, by panefleet or by a hook. */
  | { kind: 'user'; text: string }
  | { kind: 'assistant'; text: string }
  | { kind: 'call'; tool: string; input: string }
  | { kind: 'result'; text: string }
  /** A call of the CLI's question tool. It is open until its `result`, or if `async`, until the next `user`. */
  | { kind: 'question'; questions: Question[]; async?: boolean }
  | ({ kind: 'reply' } & Reply)
  /** The CLI's own running total for this attempt, which takes in requests that it records no reply for. */
  | { kind: 'cost'; id: string; usd: number }
  /** A request that failed, in the CLI's words. `until` is when to try again, where the record has it as a number. */
  | { kind: 'failure'; text: string; until?: number }
);
