import { at, type Github } from './client.ts';
import type { MergeMethod } from './repository.ts';

export type Queue = {
  /** The pull request's id in GraphQL. */
  id: string;
  /** Whether its base branch merges through a queue. */
  enabled: boolean;
  queued: boolean;
  /** How often it has left the queue, and why it last did. */
  removals: number;
  reason: string | null;
};

const QUEUE = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      id isMergeQueueEnabled isInMergeQueue
      timelineItems(last: 100, itemTypes: [REMOVED_FROM_MERGE_QUEUE_EVENT]) {
        nodes { ... on RemovedFromMergeQueueEvent { reason } }
      }
    }
  }
}`;
const ENQUEUE = `mutation ($id: ID!, $sha: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $sha }) { clientMutationId }
}`;
const DEQUEUE = `mutation ($id: ID!) { dequeuePullRequest(input: { id: $id }) { clientMutationId } }`;

type Queried = {
  id: string;
  isMergeQueueEnabled: boolean;
  isInMergeQueue: boolean;
  timelineItems: { nodes: { reason: string | null }[] };
};

/** Merges only if `sha` is still the head. */
export async function mergePull(
  { rest }: Github,
  repository: string,
  number: number,
  sha: string,
  method: MergeMethod,
  message?: { title: string; body: string },
): Promise<void> {
  await rest.request('PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge', {
    ...at(repository),
    pull_number: number,
    sha,
    merge_method: method,
    ...(message && method !== 'rebase' && { commit_title: message.title, commit_message: message.body }),
  });
}

export async function readQueue(github: Github, repository: string, number: number): Promise<Queue> {
  const variables = { ...at(repository), number };
  const data = await github.graphql<{ repository: { pullRequest: Queried } }>(QUEUE, variables);
  const { id, isMergeQueueEnabled, isInMergeQueue, timelineItems } = data.repository.pullRequest;
  return {
    id,
    enabled: isMergeQueueEnabled,
    queued: isInMergeQueue,
    removals: timelineItems.nodes.length,
    reason: timelineItems.nodes.at(-1)?.reason ?? null,
  };
}

/** Joins only if `sha` is still the head. */
export async function joinQueue(github: Github, { id }: Queue, sha: string): Promise<void> {
  await github.graphql(ENQUEUE, { id, sha });
}

export async function leaveQueue(github: Github, { id }: Queue): Promise<void> {
  await github.graphql(DEQUEUE, { id });
}
