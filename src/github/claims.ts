import { claimedIssues } from '../core/github/closing.ts';
import type { Github } from './client.ts';
import { isFault } from './fault.ts';
import type { PullSummary } from './pulls.ts';

/** By the id of an open pull request: the issues that its commits close, as of that head. */
export type CommitClaims = Map<string, { sha: string; issues: number[] }>;

const AT_ONCE = 50;
const CLAIMS = `query ($ids: [ID!]!, $withCommits: Boolean!) {
  nodes(ids: $ids) {
    ... on PullRequest {
      id headRefOid
      closingIssuesReferences(first: 50, userLinkedOnly: true) { nodes { number repository { nameWithOwner } } }
      commits(last: 100) @include(if: $withCommits) { nodes { commit { message } } }
    }
  }
}`;

type Queried = {
  id: string;
  headRefOid: string;
  closingIssuesReferences: { nodes: ({ number: number; repository: { nameWithOwner: string } } | null)[] };
  commits?: { nodes: { commit: { message: string } }[] };
};

/**
 * The issues that each pull request would close by a link in the sidebar or a keyword in a commit, by its id.
 * A link leaves no trace in REST, so it is asked for each time; commits only for a head that is not `known`.
 */
export async function claimsBesideText(
  github: Github,
  repository: string,
  pulls: PullSummary[],
  known: CommitClaims,
): Promise<Map<string, number[]>> {
  const claims = new Map<string, number[]>();
  for (let from = 0; from < pulls.length; from += AT_ONCE) {
    const batch = pulls.slice(from, from + AT_ONCE);
    const withCommits = batch.some(({ id, head }) => known.get(id)?.sha !== head.sha);
    for (const { id, headRefOid, closingIssuesReferences, commits } of await ask(
      github,
      batch,
      withCommits,
    )) {
      const issues = commits?.nodes.flatMap(({ commit }) =>
        claimedIssues({ title: '', body: commit.message }, repository),
      );
      if (issues) known.set(id, { sha: headRefOid, issues });
      const linked = closingIssuesReferences.nodes.flatMap((issue) =>
        issue?.repository.nameWithOwner === repository ? issue.number : [],
      );
      claims.set(id, [...linked, ...(known.get(id)?.issues ?? [])]);
    }
  }
  for (const id of known.keys()) if (!claims.has(id)) known.delete(id);
  return claims;
}

/** A token that may not read commits still has titles and descriptions to go by. */
async function ask(github: Github, pulls: PullSummary[], withCommits: boolean): Promise<Queried[]> {
  try {
    const variables = { ids: pulls.map(({ id }) => id), withCommits };
    return (await github.graphql<{ nodes: Queried[] }>(CLAIMS, variables)).nodes;
  } catch (error) {
    if (!isFault(error, 'refused')) throw error;
    return withCommits ? ask(github, pulls, false) : [];
  }
}
