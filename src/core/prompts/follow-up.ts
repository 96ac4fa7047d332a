import type { Unit } from '../state.ts';
import { fenced, join, list, section } from './parts.ts';
/** The task of a unit that takes up a person's reply to merged work. */
export const followUpPrompt = (
  { id, head, mergeCommit, replies }: Unit,
  task: string,
  reply: string,
): string =>
  join(
    reply,
    section(
      `This follows ${id}`,
      `That unit is merged, as ${mergeCommit}, and your branch has its work. Its task was:\n\n${fenced(task.trim())}`,
    ),
    section('What was asked of it later', replies.length > 0 && fenced(list(replies))),
    section('What its builder said', head?.summary && fenced(head.summary)),
  );
