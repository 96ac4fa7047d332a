/** The mock's state as GitHub words it. Required fields that are left out are filled in from the schema. */

import { crc32 } from 'node:zlib';

export const user = (login) => ({ login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });

const association = (repo, login) =>
  login === repo.owner ? 'OWNER' : repo.access[login] ? 'COLLABORATOR' : 'NONE';

const page = (repo, item) =>
  `https://github.test/${repo.name}/${item.head ? 'pull' : 'issues'}/${item.number}`;

const authored = (repo, { id, user: login, body }) => ({
  id,
  body,
  user: user(login),
  author_association: association(repo, login),
});

export const repository = (repo) => ({
  name: repo.name.split('/')[1],
  full_name: repo.name,
  owner: user(repo.owner),
  default_branch: 'main',
  fork: Boolean(repo.parent),
});

export const fullRepository = (repo, viewer) => ({
  ...repository(repo),
  ...(repo.parent && { parent: repository(repo.parent) }),
  permissions: { admin: repo.access[viewer] === 'admin', push: repo.canPush(viewer), pull: true },
  ...(repo.canPush(viewer) && {
    allow_merge_commit: repo.settings.methods.includes('merge'),
    allow_squash_merge: repo.settings.methods.includes('squash'),
    allow_rebase_merge: repo.settings.methods.includes('rebase'),
  }),
});

const item = (repo, each) => ({
  ...authored(repo, each),
  number: each.number,
  title: each.title,
  state: each.state,
  html_url: page(repo, each),
});

export const issue = (repo, each) => ({
  ...item(repo, each),
  repository_url: `https://api.github.test/repos/${each.movedTo ?? repo.name}`,
  comments: each.comments.length,
  labels: each.labels.map((name) => ({ name })),
  ...(each.closedBy && { closed_by: user(each.closedBy), state_reason: 'completed' }),
  ...(each.head && { pull_request: { html_url: page(repo, each) } }),
});

export const pull = (repo, each) => ({
  ...item(repo, each),
  node_id: `${repo.name}#${each.number}`,
  draft: each.draft,
  head: { ref: each.head.branch, sha: each.head.sha, repo: repository(each.head.source) },
  base: { ref: each.base, repo: repository(repo) },
});

export const fullPull = (repo, each) => ({
  ...pull(repo, each),
  merged: Boolean(each.mergeCommit),
  merge_commit_sha: each.mergeCommit ?? 'f'.repeat(40),
  mergeable_state: repo.mergeableState(each),
});

export const comment = (repo, on, each) => ({
  ...authored(repo, each),
  html_url: `${page(repo, on)}#comment-${each.id}`,
});

export const reviewComment = (repo, on, each) => ({
  ...comment(repo, on, each),
  path: each.path,
  line: each.line,
  ...(each.thread && { in_reply_to_id: each.thread }),
});

/** A job of GitHub Actions names its `run` by its place among the commit's. One with a `log` is of the first. */
export const checkRun = (
  id,
  sha,
  { name, conclusion = null, summary = null, log, run = log === undefined ? null : 0 },
) => ({
  id,
  name,
  head_sha: sha,
  status: conclusion ? 'completed' : 'in_progress',
  conclusion,
  output: { summary },
  app: { slug: run === null ? 'other-ci' : 'github-actions' },
  check_suite: { id: run === null ? 1 : 100 + run },
});

export const workflowRun = (
  index,
  sha,
  { name, event = 'pull_request', conclusion = null, attempt = 1 },
) => ({
  id: index + 1,
  name,
  event,
  head_sha: sha,
  workflow_id: crc32(name),
  check_suite_id: 100 + index,
  run_attempt: attempt,
  status: conclusion ? 'completed' : 'queued',
  conclusion,
});
