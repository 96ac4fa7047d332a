import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
let schema = null;

/** Runs a query on GitHub's published schema. `violations` are errors that the mock did not mean to give. */
export function answerGraphql(hub, { query, variables }) {
  const { buildSchema, graphqlSync } = require('graphql');
  const file = new URL('../../../node_modules/@octokit/graphql-schema/schema.graphql', import.meta.url);
  schema ??= buildSchema(readFileSync(file, 'utf8'), { assumeValid: true, noLocation: true });
  const { data, errors } = graphqlSync({
    schema,
    source: query,
    variableValues: variables,
    rootValue: root(hub),
  });
  return {
    body: {
      data,
      errors: errors?.map(({ message, originalError }) => ({ message, type: originalError?.type })),
    },
    violations: (errors ?? []).filter(({ originalError }) => !originalError?.type).map(String),
  };
}

function refuse(type, message) {
  throw Object.assign(new Error(message), { type });
}

function root(hub) {
  const find = (id) => {
    const [name, number] = id.split('#');
    const repo = hub.repositories.get(name) ?? refuse('NOT_FOUND', `Could not resolve ${name}`);
    return { repo, pull: repo.refresh(repo.items.get(Number(number))) };
  };
  const setDraft =
    (draft) =>
    ({ input }) => {
      const { repo, pull } = find(input.pullRequestId);
      if (!repo.settings.drafts) refuse('UNPROCESSABLE', 'Draft pull requests are not supported here.');
      pull.draft = draft;
      return {};
    };
  return {
    nodes: ({ ids }) => ids.map((id) => pullRequest(find(id))),
    convertPullRequestToDraft: setDraft(true),
    markPullRequestReadyForReview: setDraft(false),
    repository: ({ owner, name }) => ({
      ref: ({ qualifiedName }) => ({
        refUpdateRule:
          qualifiedName === 'refs/heads/main'
            ? hub.repositories.get(`${owner}/${name}`).settings.protection
            : null,
      }),
      pullRequest: ({ number }) => pullRequest(find(`${owner}/${name}#${number}`)),
    }),
    enqueuePullRequest: ({ input }) => {
      const { repo, pull } = find(input.pullRequestId);
      if (input.expectedHeadOid !== pull.head.sha) refuse('UNPROCESSABLE', 'The head has changed.');
      if (pull.queued) refuse('UNPROCESSABLE', 'Pull request is already in the queue');
      if (repo.mergeableState(pull) !== 'clean') refuse('UNPROCESSABLE', 'Pull request is not mergeable');
      pull.queued = true;
      return {};
    },
    dequeuePullRequest: ({ input }) => {
      const { repo, pull } = find(input.id);
      repo.dequeue(pull.number, 'manual');
      return {};
    },
  };
}

const pullRequest = ({ repo, pull }) => ({
  id: `${repo.name}#${pull.number}`,
  __typename: 'PullRequest',
  headRefOid: pull.head.sha,
  closingIssuesReferences: {
    nodes: pull.linked.map((number) => ({ number, repository: { nameWithOwner: repo.name } })),
  },
  commits: () => ({ nodes: repo.messagesOf(pull).map((message) => ({ commit: { message } })) }),
  isMergeQueueEnabled: repo.settings.queue,
  isInMergeQueue: pull.queued,
  timelineItems: {
    nodes: pull.removals.map((reason) => ({ __typename: 'RemovedFromMergeQueueEvent', reason })),
  },
  reviewThreads: ({ first, after }) => {
    const threads = pull.reviewComments.filter(({ thread }) => !thread);
    const end = Number(after) + first;
    return {
      pageInfo: { hasNextPage: end < threads.length, endCursor: String(end) },
      nodes: threads.slice(Number(after), end).map(({ id, resolved }) => ({
        isResolved: resolved,
        comments: { nodes: [{ fullDatabaseId: `${id}` }] },
      })),
    };
  },
});
