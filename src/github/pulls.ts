import { at, type Github } from './client.ts';
import { isFault } from './fault.ts';
import { type Listing, listAll } from './listing.ts';

export type PullSummary = {
  /** Its id in GraphQL. */
  id: string;
  number: number;
  draft: boolean;
  url: string;
  title: string;
  body: string;
  author: string;
  base: string;
  /** `repository` is `null` where the fork was deleted. */
  head: { sha: string; branch: string; repository: string | null };
};

export type Pull = PullSummary & {
  state: 'open' | 'closed' | 'merged';
  mergeCommit: string | null;
  /** `blocked` is by a rule of the branch, such as required approvals. */
  mergeable: 'yes' | 'conflict' | 'behind' | 'blocked' | 'draft' | 'unknown';
  /** Some check that is not required has not passed. */
  unstable: boolean;
};

type NewPull = { from: string; branch: string; base: string; title: string; body: string; draft?: boolean };

const PULLS = 'GET /repos/{owner}/{repo}/pulls';
const TO_DRAFT = `mutation ($id: ID!) { convertPullRequestToDraft(input: { pullRequestId: $id }) { clientMutationId } }`;
const TO_READY = `mutation ($id: ID!) { markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId } }`;
const MERGEABLE: Record<string, Pull['mergeable']> = {
  dirty: 'conflict',
  behind: 'behind',
  blocked: 'blocked',
  draft: 'draft',
  unknown: 'unknown',
};

export async function listOpenPulls(github: Github, repository: string): Promise<Listing<PullSummary>> {
  const { items, pages } = await listAll(github, PULLS, {
    ...at(repository),
    state: 'open',
    direction: 'asc',
  });
  return { items: items.map(summaryOf).sort((a, b) => a.number - b.number), pages };
}

export async function readPull({ rest }: Github, repository: string, number: number): Promise<Pull> {
  const route = 'GET /repos/{owner}/{repo}/pulls/{pull_number}';
  const { data } = await rest.request(route, { ...at(repository), pull_number: number });
  return {
    ...summaryOf(data),
    state: data.merged ? 'merged' : data.state,
    // Until the merge, this field names a test merge that is on no branch.
    mergeCommit: data.merged ? data.merge_commit_sha : null,
    mergeable: data.draft ? 'draft' : (MERGEABLE[data.mergeable_state] ?? 'yes'),
    unstable: data.mergeable_state === 'unstable',
  };
}

/**
 * The branch's pull request, opened only if it has none. One that is closed already counts too, where it
 * holds `sha`: it may have been opened and merged while we were down.
 */
export async function openPullOnce(
  github: Github,
  repository: string,
  sha: string,
  { from, branch, ...pull }: NewPull,
): Promise<PullSummary> {
  const head = `${at(from).owner}:${branch}`;
  const { items } = await listAll(github, PULLS, { ...at(repository), state: 'all', head });
  // GitHub ignores a `head` filter that it cannot resolve.
  const ours = items.filter((item) => item.head.ref === branch && item.head.repo?.full_name === from);
  const found = ours.find((item) => item.state === 'open') ?? ours.find((item) => item.head.sha === sha);
  if (found) return summaryOf(found);
  const fields = {
    ...at(repository),
    ...pull,
    head,
    // Without it, a fork that the same organization owns cannot be told from its parent.
    ...(from !== repository && at(from).owner === at(repository).owner && { head_repo: from }),
  };
  const route = 'POST /repos/{owner}/{repo}/pulls';
  const { data } = await github.rest.request(route, fields).catch((error) => {
    // Not every plan has drafts.
    if (!pull.draft || !isFault(error, 'refused') || !/draft/i.test(error.message)) throw error;
    return github.rest.request(route, { ...fields, draft: false });
  });
  return summaryOf(data);
}

/** REST can open a draft, and can change none. */
export async function setDraft(github: Github, { id }: PullSummary, draft: boolean): Promise<void> {
  await github.graphql(draft ? TO_DRAFT : TO_READY, { id });
}

export async function describePull(
  { rest }: Github,
  repository: string,
  number: number,
  words: { title?: string; body?: string },
): Promise<void> {
  await rest.request('PATCH /repos/{owner}/{repo}/pulls/{pull_number}', {
    ...at(repository),
    pull_number: number,
    ...words,
  });
}

type Listed = {
  node_id: string;
  draft?: boolean;
  number: number;
  html_url: string;
  title: string;
  body: string | null;
  user: { login: string } | null;
  base: { ref: string };
  head: { sha: string; ref: string; repo: { full_name: string } | null };
};

const summaryOf = ({
  node_id,
  draft,
  number,
  html_url,
  title,
  body,
  user,
  base,
  head,
}: Listed): PullSummary => ({
  id: node_id,
  draft: draft ?? false,
  number,
  url: html_url,
  title,
  body: body ?? '',
  author: user?.login ?? 'ghost',
  base: base.ref,
  head: { sha: head.sha, branch: head.ref, repository: head.repo?.full_name ?? null },
});
