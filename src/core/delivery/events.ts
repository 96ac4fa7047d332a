import * as z from 'zod';
import { parkSchema } from '../records.ts';
import { flag, number, text, textOrNull, texts, typed } from '../schema.ts';
import * as records from './records.ts';

const unit = text;
const key = text;
const sha = text;

export const githubEventSchema = z.discriminatedUnion('type', [
  typed('github/api-chosen', { api: text }),
  typed('github/upstream-found', { repository: text, template: text.optional() }),
  typed('github/watch-set', { labels: texts.nullable() }),
  typed('github/tracker-chosen', { repository: text }),
  typed('github/tracker-carried', { api: textOrNull, tracker: textOrNull }),
  typed('github/run-carried', { finished: texts, frozen: textOrNull }),
  typed('github/counted', { census: records.censusSchema }),
  typed('github/close-counted', { seq: number }),
  typed('github/frozen', { why: text }),
  typed('github/unfrozen', {}),
  typed('github/fault-seen', { fault: records.faultSchema }),
  typed('github/fault-ended', {}),

  typed('github/unit-carried', { unit, carried: records.carriedSchema }),
  typed('github/issue-linked', { unit, issue: number, stranger: textOrNull }),
  typed('github/issue-accepted', { unit }),
  typed('github/issue-closed', { unit, displaced: parkSchema.nullable() }),
  typed('github/issue-reopened', { unit }),
  typed('github/question-asked', { unit, key }),
  typed('github/question-dropped', { unit }),
  typed('github/rivals-seen', { unit, rivals: z.array(records.rivalSchema) }),
  typed('github/alternative-directed', { unit, why: text }),
  typed('github/assist-asked', { unit }),
  typed('github/assist-cancelled', { unit }),
  typed('github/assist-began', { unit, number, sha, from: number }),
  typed('github/assist-ended', { unit }),
  typed('github/assist-outdated', { unit }),

  typed('github/pull-opened', {
    unit,
    repository: text,
    number,
    url: text,
    sha,
    draft: flag.nullable().optional(),
    worded: records.wordedSchema.nullable().optional(),
  }),
  typed('github/draft-set', { unit, draft: flag.nullable() }),
  typed('github/reworded', { unit, worded: records.wordedSchema }),
  typed('github/pushed', { unit, sha }),
  typed('github/pushed-by-others', { unit, sha }),
  typed('github/looked', { unit, look: records.lookSchema }),
  typed('github/look-outdated', { unit }),
  typed('github/flags-changed', { unit, flags: records.flagsSchema }),
  typed('github/threads-accepted', { unit, ids: z.array(number) }),
  typed('github/threads-taken', { unit, threads: z.array(records.takenSchema) }),
  typed('github/threads-answered', { unit }),
  typed('github/wait-began', { unit, seq: number, since: number }),
  typed('github/wait-ended', { unit }),
  typed('github/merge-asked', { unit, sha }),
  typed('github/merge-sent', { unit, sha, commit: sha }),
  typed('github/merge-lapsed', { unit }),
  typed('github/queue-joined', { unit, removals: number }),
  typed('github/queue-left', { unit }),
  typed('github/pull-ended', { unit, merged: flag }),

  typed('github/post-drafted', { unit, post: records.postSchema }),
  typed('github/post-decided', { unit, key, yes: flag }),
  typed('github/post-sent', { unit, key, comment: number.nullable() }),
  typed('github/post-refused', { unit, key }),
  typed('github/post-withdrawn', { unit, key }),
]);

export type GithubEvent = z.infer<typeof githubEventSchema>;
