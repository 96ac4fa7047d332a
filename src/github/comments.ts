import { at, type Github } from './client.ts';
import { listAll } from './listing.ts';
import { type Author, authorOf } from './repository.ts';

export type Comment = {
  id: number;
  url: string;
  author: Author;
  body: string;
  /** The key that panefleet posted it under; `null` for anyone else's. */
  key: string | null;
};

/** Where a comment goes: on an issue or pull request, or into the review thread that `thread` began. */
type Place = { repository: string; number: number; thread: number | null };

const KEY = /(?:^|\n)<!-- panefleet:([\w.-]+) -->\s*$/;

/** Posts a comment unless one with this key is there, so that no retry and no restart posts it twice. */
export async function postOnce(github: Github, place: Place, key: string, text: string): Promise<Comment> {
  const { repository, number, thread } = place;
  const there = await (thread === null ? listComments : listReviewComments)(github, repository, number);
  const found = there.find((comment) => comment.key === key);
  if (found) return found;
  const post = { ...at(repository), body: `${text}\n\n<!-- panefleet:${key} -->` };
  const { data } = await (thread === null
    ? github.rest.request('POST /repos/{owner}/{repo}/issues/{issue_number}/comments', {
        ...post,
        issue_number: number,
      })
    : github.rest.request('POST /repos/{owner}/{repo}/pulls/{pull_number}/comments/{comment_id}/replies', {
        ...post,
        pull_number: number,
        comment_id: thread,
      }));
  return commentOf(data, await github.viewer());
}

export async function listComments(github: Github, repository: string, number: number): Promise<Comment[]> {
  const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments';
  const { items } = await listAll(github, route, { ...at(repository), issue_number: number });
  const viewer = await github.viewer();
  return items.map((item) => commentOf(item, viewer));
}

type ReviewComment = Comment & { thread: number; path: string; line: number | null };

export async function listReviewComments(
  github: Github,
  repository: string,
  number: number,
): Promise<ReviewComment[]> {
  const route = 'GET /repos/{owner}/{repo}/pulls/{pull_number}/comments';
  const { items } = await listAll(github, route, { ...at(repository), pull_number: number });
  const viewer = await github.viewer();
  return items.map((item) => ({
    ...commentOf(item, viewer),
    thread: Number(item.in_reply_to_id ?? item.id),
    path: item.path,
    line: item.line ?? item.original_line ?? null,
  }));
}

type Posted = Parameters<typeof authorOf>[0] & { id: number | bigint; html_url: string; body?: string };

export function commentOf(item: Posted, viewer: string | null): Comment {
  const author = authorOf(item);
  const body = item.body ?? '';
  // Anyone can write our mark. An app posts as a bot, whose name its token does not tell.
  const isOurs = viewer ? author.login === viewer : author.bot;
  return {
    id: Number(item.id),
    url: item.html_url,
    author,
    body,
    key: (isOurs && KEY.exec(body)?.[1]) || null,
  };
}
