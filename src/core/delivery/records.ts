import * as z from 'zod';
import { parkSchema } from '../records.ts';
import { flag, number, text, textOrNull, texts } from '../schema.ts';

// What GitHub's events hold.

const numbersSchema = z.object({ issues: z.array(number), pulls: z.array(number) });
export type Numbers = z.infer<typeof numbersSchema>;

/** Both denominators of one repository: what was open when it was first counted, and what is now. */
export const censusSchema = z.object({ repository: text, t0: numbersSchema, now: numbersSchema });
export type Census = z.infer<typeof censusSchema>;

/** `stuck` where waiting for it is of no use. */
export const faultSchema = z.object({ text, kind: text, since: number, stuck: flag });
export type GithubFault = z.infer<typeof faultSchema>;

/** Someone else's open pull request that claims to close a unit's issue. */
export const rivalSchema = z.object({ number, sha: text, author: text });
export type Rival = z.infer<typeof rivalSchema>;

/**
 * A review thread that awaits our reply, known by the latest comment in it that does. `stranger` is who
 * wrote in it, if neither a bot nor one of the repository's people.
 */
const openThreadSchema = z.object({ id: number, bot: flag, stranger: textOrNull });
export type OpenThread = z.infer<typeof openThreadSchema>;

/** A thread handed to the builders among the unit's attempts from index `from` on, while its head was `sha`. */
export const takenSchema = z.object({ id: number, thread: number.nullable(), sha: text, from: number });
export type TakenThread = z.infer<typeof takenSchema>;

/** What GitHub last said of a pull request at one head. */
export const lookSchema = z.object({
  sha: text,
  checks: z.enum(['pending', 'passed', 'failed']),
  /** The names of the checks that are not done. */
  pending: texts,
  /** A rule of the base branch, such as required approvals, is not met yet. */
  blocked: flag,
  threads: z.array(openThreadSchema),
});
export type Look = z.infer<typeof lookSchema>;

/** The pins of the title and the description that we last gave a pull request. Any others are a person's. */
export const wordedSchema = z.object({ title: text, body: text });
export type Worded = z.infer<typeof wordedSchema>;

const pullSchema = z.object({
  repository: text,
  number,
  url: text,
  state: z.enum(['open', 'closed', 'merged']),
  /** Where its branch was last confirmed to stand on the remote. */
  pushed: text,
  /** Whether we last made it a draft, or ready; `null` while that is being changed. People may change it too. */
  draft: flag.nullable().optional(),
  worded: wordedSchema.nullable().optional(),
  look: lookSchema.nullable(),
  /** Set before it joins a merge queue, with how often it had left one until then. */
  queue: z.object({ removals: number }).nullable(),
});
export type Pull = z.infer<typeof pullSchema>;

/** Words of ours for GitHub. A `draft` waits for a person's yes; one that is `due` is being posted. */
export const postSchema = z.object({
  key: text,
  kind: z.enum(['pull', 'assist', 'reply', 'question']),
  state: z.enum(['draft', 'due', 'posted', 'discarded']),
  repository: text,
  /** The issue or pull request that it goes on; 0 for a pull request that it opens. */
  number,
  thread: number.nullable(),
  text,
  at: number,
  /** The id that GitHub gave the comment. */
  comment: number.nullable(),
});
export type Post = z.infer<typeof postSchema>;

export const flagsSchema = z.object({ BOT: flag, FOLLOWED_UP: flag });

export const carriedSchema = z.object({
  issue: number.nullable(),
  issueClosed: flag,
  /** The park that the closing of its issue took the place of. */
  displaced: parkSchema.nullable(),
  /** The issue's author, while a person has yet to accept their words by dispatching the unit. */
  stranger: textOrNull,
  rivals: z.array(rivalSchema),
  /** The reason in a person's directive to open a pull request although there is a rival. */
  directive: z.object({ why: text }).nullable(),
  /** The review of a rival's head, by the unit's attempts from index `from` on. */
  assist: z.object({ number, sha: text, from: number, done: flag }).nullable(),
  pull: pullSchema.nullable(),
  /** Heads that others pushed to its branch on the remote. */
  theirs: texts,
  /** Strangers' threads that a person let through to a builder. */
  accepted: z.array(number),
  posts: z.array(postSchema),
  /** The key of the post that asks the question which it is parked on. */
  asked: textOrNull,
  flags: flagsSchema,
});
export type CarriedGithub = z.infer<typeof carriedSchema>;
