import * as shape from './shapes.ts';

const REPO = '/repos/{owner}/{repo}';
const PULL = `${REPO}/pulls/{pull_number}`;
const ISSUE = `${REPO}/issues/{issue_number}`;

const refuse = (status, message) => ({ status, body: { message } });
const invalid = (message) => ({
  status: 422,
  body: { message: 'Validation Failed', errors: [{ code: 'custom', message }] },
});

function listed(items, { state = 'open', direction = 'desc' }) {
  const matching = items.filter((item) => state === 'all' || item.state === state);
  return matching.sort((a, b) => (direction === 'asc' ? a.number - b.number : b.number - a.number));
}

const checkRuns = (hub, repo, sha) =>
  repo.checksOf(sha).map((check, index) => {
    const id = hub.idOf(`${sha} ${index}`);
    hub.logs.set(id, check.log);
    return shape.checkRun(id, sha, check);
  });

/** Each gives `{ status, body }`, or `{ list, each, wrap }` to be paged. */
export const routes = {
  'GET /user': ({ hub }) => ({ body: { ...shape.user(hub.viewer), user_view_type: 'public' } }),

  [`GET ${REPO}`]: ({ hub, repo }) => ({ body: shape.fullRepository(repo, hub.viewer) }),

  [`GET ${REPO}/collaborators/{username}/permission`]: ({ hub, repo, given }) =>
    repo.canPush(hub.viewer)
      ? { body: { permission: repo.access[given.username] ?? 'read' } }
      : refuse(403, 'Must have push access to view collaborator permission.'),

  [`GET ${REPO}/rules/branches/{branch}`]: ({ repo, given }) => ({
    list: given.branch === 'main' ? repo.settings.rules : [],
  }),

  [`GET ${REPO}/issues`]: ({ repo, given }) => ({
    list: listed(
      [...repo.items.values()].filter((item) => !item.movedTo),
      given,
    ),
    each: (item) => shape.issue(repo, item),
  }),

  [`GET ${ISSUE}`]: ({ repo, item }) => ({ body: shape.issue(repo, item) }),

  [`GET ${ISSUE}/events`]: ({ item }) => ({
    list: item.labels.map((name, at) => ({
      id: item.id * 100 + at,
      event: 'labeled',
      actor: shape.user(item.labelledBy?.[name] ?? item.user),
      label: { name, color: 'ffffff' },
    })),
  }),

  [`GET ${ISSUE}/comments`]: ({ repo, item }) => ({
    list: item.comments,
    each: (comment) => shape.comment(repo, item, comment),
  }),

  [`POST ${ISSUE}/comments`]: ({ hub, repo, item, body }) =>
    item.locked
      ? refuse(403, 'Unable to create comment because issue is locked.')
      : { status: 201, body: shape.comment(repo, item, repo.comment(item.number, hub.viewer, body.body)) },

  [`GET ${REPO}/pulls`]: ({ repo, given }) => ({
    list: listed(repo.pulls(), given).filter(
      ({ head }) => !given.head || given.head === `${head.source.owner}:${head.branch}`,
    ),
    each: (pull) => shape.pull(repo, pull),
  }),

  [`POST ${REPO}/pulls`]: ({ hub, repo, body: { head, ...fields } }) => {
    const [owner, branch] = head.includes(':') ? head.split(':') : [repo.owner, head];
    const forks = [...hub.repositories.values()].filter(({ parent }) => parent === repo);
    const from = [repo, ...forks].find((each) => each.owner === owner);
    if (!from?.tip(branch) || !repo.tip(fields.base)) return invalid('The head or the base does not exist.');
    if (fields.title.length > 256 || fields.body.length > 65_536) return invalid('The text is too long.');
    if (fields.draft && !repo.settings.drafts) return invalid('Draft pull requests are not supported here.');
    const open = listed(repo.pulls(), {});
    if (open.some((pull) => pull.head.source === from && pull.head.branch === branch)) {
      return invalid(`A pull request already exists for ${head}.`);
    }
    const pull = repo.openPull({ from, branch, user: hub.viewer, ...fields });
    return { status: 201, body: shape.fullPull(repo, pull) };
  },

  [`GET ${PULL}`]: ({ repo, item }) => ({ body: shape.fullPull(repo, item) }),

  [`PATCH ${PULL}`]: ({ repo, item, body }) => ({ body: shape.fullPull(repo, Object.assign(item, body)) }),

  [`PUT ${PULL}/merge`]: ({ hub, repo, item, body }) => {
    const { sha, merge_method: method = 'merge', commit_title: title, commit_message: text } = body;
    if (!repo.canPush(hub.viewer)) return refuse(404, 'Not Found');
    if (sha && sha !== item.head.sha) return refuse(409, 'Head branch was modified.');
    if (repo.settings.queue) return refuse(405, 'Changes must be made through the merge queue.');
    if (repo.forbids(method)) return refuse(405, repo.forbids(method));
    if (!['clean', 'unstable'].includes(repo.mergeableState(item)))
      return refuse(405, 'Pull Request is not mergeable');
    return {
      body: { sha: repo.merge(item.number, method, { title, body: text }), merged: true, message: 'Merged' },
    };
  },

  [`GET ${PULL}/reviews`]: ({ repo, item }) => ({
    list: item.reviews,
    each: (review) => ({ ...shape.comment(repo, item, review), state: review.state }),
  }),

  [`GET ${PULL}/comments`]: ({ repo, item }) => ({
    list: item.reviewComments,
    each: (comment) => shape.reviewComment(repo, item, comment),
  }),

  [`POST ${PULL}/comments/{comment_id}/replies`]: ({ hub, repo, item, given, body }) => {
    const first = item.reviewComments.find(({ id, thread }) => id === given.comment_id && !thread);
    if (!first) return refuse(404, 'Not Found');
    const reply = repo.reviewComment(item.number, hub.viewer, body.body, { ...first, thread: first.id });
    return { status: 201, body: shape.reviewComment(repo, item, reply) };
  },

  [`GET ${REPO}/commits/{ref}/check-runs`]: ({ hub, repo, given: { ref } }) => {
    if (hub.token.startsWith('github_pat_'))
      return refuse(403, 'Resource not accessible by personal access token');
    const list = checkRuns(hub, repo, ref);
    return { list, wrap: (runs) => ({ total_count: list.length, check_runs: runs }) };
  },

  [`GET ${REPO}/actions/runs`]: ({ hub, repo, given: { head_sha: sha } }) => {
    const list = repo
      .workflowsOf(sha)
      .map((run, index) => ({ ...shape.workflowRun(index, sha, run), id: hub.idOf(`run ${sha} ${index}`) }));
    for (const run of list) hub.runs.set(run.id, run);
    return { list, wrap: (runs) => ({ total_count: list.length, workflow_runs: runs }) };
  },

  [`GET ${REPO}/actions/runs/{run_id}/jobs`]: ({ hub, repo, given }) => {
    const run = hub.runs.get(given.run_id);
    const list = checkRuns(hub, repo, run.head_sha)
      .filter(({ check_suite }) => check_suite.id === run.check_suite_id)
      .map(({ id, name, status, conclusion }) => ({ id, name, status, conclusion }));
    return { list, wrap: (jobs) => ({ total_count: list.length, jobs }) };
  },

  [`GET ${REPO}/commits/{ref}/statuses`]: ({ repo, given }) => ({
    list: (repo.statuses.get(given.ref) ?? []).map((status, id) => ({ id, ...status })).reverse(),
  }),

  [`GET ${REPO}/actions/jobs/{job_id}/logs`]: ({ hub, given }) =>
    hub.logs.get(given.job_id) ? { redirect: `/storage/${given.job_id}` } : refuse(410, 'Gone'),
};
