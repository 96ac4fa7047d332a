import type { SeenThread } from '../../core/delivery/inputs.ts';
import { modeOf } from '../../core/delivery/modes.ts';
import { replyKey } from '../../core/github/standing.ts';
import type { Comment } from '../../github/comments.ts';
import { type Author, canWrite } from '../../github/repository.ts';
import { listThreads, resolvedThreads, type Thread } from '../../github/threads.ts';
import type { Visit } from './visit.ts';

const INSIDERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];
const MOST_CHARACTERS = 8000;

export async function threadsAwaitingReply(
  visit: Visit,
  repository: string,
  number: number,
): Promise<SeenThread[]> {
  const { github } = visit;
  const viewer = await github.viewer();
  // A contributor who replies by hand has answered. In their own repository they are a reviewer.
  const isOwnReply = ({ comments }: Thread, { author }: Comment) =>
    modeOf(visit.store.run).guest && author.login === viewer && comments[0]?.author.login !== viewer;
  const unanswered = (await listThreads(github, repository, number)).flatMap((thread) => {
    const last = awaitingReply(thread);
    return last && !isOwnReply(thread, last) ? { ...thread, last } : [];
  });
  const resolved = unanswered.some(({ path }) => path)
    ? await resolvedThreads(github, repository, number)
    : [];
  const isKnown = async (author: Author) =>
    author.bot ||
    author.login === viewer ||
    INSIDERS.includes(author.association) ||
    (await canWrite(github, repository, author));

  const seen: SeenThread[] = [];
  for (const { id, path, line, comments, last } of unanswered.filter(({ id }) => !resolved.includes(id))) {
    let stranger: string | null = null;
    for (const { author, key } of comments) if (!key && !(await isKnown(author))) stranger = author.login;
    const text = comments.map(({ author, body }) => `${author.login}: ${body}`).join('\n\n');
    seen.push({
      id: last.id,
      thread: path ? id : null,
      bot: last.author.bot,
      stranger,
      place: path && (line ? `${path}:${line}` : path),
      text: text.slice(-MOST_CHARACTERS),
    });
  }
  return seen;
}

/** A bot that answers our reply, as some do to every one, does not open the thread again. */
function awaitingReply({ comments }: Thread): Comment | undefined {
  const firstOfOurs = comments.findIndex(({ key }) => key);
  const last = comments.findLast(
    ({ key, author }, index) => !key && !(author.bot && firstOfOurs >= 0 && index > firstOfOurs),
  );
  return last && !comments.some(({ key }) => key === replyKey(last.id)) ? last : undefined;
}
