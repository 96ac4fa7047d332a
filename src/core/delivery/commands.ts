import * as z from 'zod';
import { said, typed } from '../schema.ts';

const unit = z.string();

export const githubCommands = [
  /** `repository` may name an issue too, like each of `issues`. `watch` is `false` to end a watch. */
  typed('import', {
    repository: z.string(),
    labels: z.array(z.string()),
    issues: z.array(z.string()).optional(),
    watch: z.boolean().optional(),
  }),
  typed('freeze', { on: z.boolean() }),
  /** A person's yes or no to a unit's drafts; with a key, to that one alone. */
  typed('post', { unit, yes: z.boolean(), key: z.string().optional() }),
  typed('ask-issue', { unit, text: said.optional() }),
  typed('alternative', { unit, why: said }),
  typed('assist', { unit }),
  typed('follow-up', { unit }),
] as const;

export type GithubCommand = z.infer<(typeof githubCommands)[number]>;
