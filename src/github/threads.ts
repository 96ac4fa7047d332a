import { at, type Github } from './client.ts';
import { type Comment, commentOf, listReviewComments } from './comments.ts';
import { listAll } from './listing.ts';

/** A review thread, or (with no path) the text of a review that asks for changes. */
export type Thread = { id: number; path: string | null; line: number | null; comments: Comment[] };

const RESOLVED = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { isResolved comments(first: 1) { nodes { fullDatabaseId } } }
      }
    }
  }
}`;

type Page = {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: { isResolved: boolean; comments: { nodes: { fullDatabaseId: string }[] } }[];
};

export async function listThreads(github: Github, repository: string, number: number): Promise<Thread[]> {
  const route = 'GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews';
  const viewer = await github.viewer();
  const [comments, reviews] = await Promise.all([
    listReviewComments(github, repository, number),
    listAll(github, route, { ...at(repository), pull_number: number }),
  ]);
  const threads = new Map<number, Thread>();
  for (const { thread: id, path, line, ...comment } of comments.sort((a, b) => a.id - b.id)) {
    const thread = threads.get(id) ?? { id, path, line, comments: [] };
    thread.comments.push(comment);
    threads.set(id, thread);
  }
  // A person's latest verdict stands for them; a review that only comments changes nothing.
  const verdicts = reviews.items.filter(({ state }) => state !== 'COMMENTED' && state !== 'PENDING');
  const asking = [...new Map(verdicts.map((review) => [review.user?.login, review])).values()]
    .filter(({ state, body }) => state === 'CHANGES_REQUESTED' && body.trim())
    .map((review) => ({
      id: Number(review.id),
      path: null,
      line: null,
      comments: [commentOf(review, viewer)],
    }));
  return [...asking, ...threads.values()];
}

/** The threads that someone marked as resolved, which REST does not tell. */
export async function resolvedThreads(github: Github, repository: string, number: number): Promise<number[]> {
  const resolved: number[] = [];
  let page: Page | undefined;
  do {
    const variables = { ...at(repository), number, after: page?.pageInfo.endCursor ?? null };
    const data = await github.graphql<{ repository: { pullRequest: { reviewThreads: Page } } }>(
      RESOLVED,
      variables,
    );
    page = data.repository.pullRequest.reviewThreads;
    for (const { isResolved, comments } of page.nodes) {
      if (isResolved) resolved.push(Number(comments.nodes[0]?.fullDatabaseId));
    }
  } while (page.pageInfo.hasNextPage);
  return resolved;
}
