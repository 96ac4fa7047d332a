import * as z from 'zod';

const unit = z.string();
const said = z.string().regex(/\S/, 'must not be empty');

export const githubCommands = [
  z.object({ type: z.literal('import'), repository: z.string(), labels: z.array(z.string()) }),
  z.object({ type: z.literal('freeze'), on: z.boolean() }),
  /** A person's yes or no to a unit's drafts; with a key, to that one alone. */
  z.object({ type: z.literal('post'), unit, yes: z.boolean(), key: z.string().optional() }),
  z.object({ type: z.literal('ask-issue'), unit, text: said.optional() }),
  z.object({ type: z.literal('alternative'), unit, why: said }),
  z.object({ type: z.literal('assist'), unit }),
  z.object({ type: z.literal('follow-up'), unit }),
] as const;

export type GithubCommand = z.infer<(typeof githubCommands)[number]>;
