import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkoutAt } from '../repo.ts';

const IDENTITY = ['-c', 'user.name=GitHub', '-c', 'user.email=github@example.com'];

/** One repository of the mock: a real bare repository, its issues and pull requests, and what people do there. */
export function hostRepository(hub, name, { from, parent = null, access = {}, ...settings }) {
  const dir = join(hub.dir, `${name}.git`);
  mkdirSync(dir, { recursive: true });
  const git = (...args) => checkoutAt(dir).git(...IDENTITY, ...args);
  git('clone', '--bare', '--quiet', from ?? parent.dir, '.');
  const env = { ...process.env, GIT_INDEX_FILE: join(dir, 'mock-index') };
  const indexed = (args, input) =>
    execFileSync('git', args, { cwd: dir, env, input, encoding: 'utf8' }).trim();
  const items = new Map();
  const nextNumber = () => Math.max(0, ...items.keys()) + 1;

  const repo = {
    name,
    owner: name.split('/')[0],
    dir,
    git,
    parent,
    /** Permissions by login. */
    access: { [name.split('/')[0]]: 'admin', ...access },
    settings: {
      methods: ['merge', 'squash', 'rebase'],
      /** Rules of rulesets on main, and its classic protection. */
      rules: [],
      protection: null,
      drafts: true,
      queue: false,
      approvals: 0,
      deleteBranches: true,
      /** Gives the checks of a commit that has none set by hand. */
      ci: () => [{ name: 'test', conclusion: 'success' }],
      ...settings,
    },
    items,
    checks: new Map(),
    statuses: new Map(),
    workflows: new Map(),
    pulls: () => [...items.values()].filter((item) => item.head).map(repo.refresh),
    canPush: (login) => ['admin', 'write'].includes(repo.access[login]),

    tip(branch) {
      const loose = join(dir, 'refs/heads', branch);
      if (existsSync(loose)) return readFileSync(loose, 'utf8').trim();
      return git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`) || null;
    },

    openIssue(fields) {
      const item = { id: hub.nextId(), number: nextNumber(), title: 'An issue', body: null, state: 'open' };
      Object.assign(item, { user: repo.owner, labels: [], comments: [] }, fields);
      items.set(item.number, item);
      return item;
    },

    close: (number, by = repo.owner) => Object.assign(items.get(number), { state: 'closed', closedBy: by }),

    comment(number, user, body) {
      items.get(number).comments.push({ id: hub.nextId(), user, body });
      return items.get(number).comments.at(-1);
    },

    /** Commits on a branch, as someone who pushes from elsewhere. */
    push(branch, files, message = 'Change files') {
      const parentSha = repo.tip(branch) ?? repo.tip('main');
      indexed(['read-tree', parentSha]);
      for (const [path, text] of Object.entries(files)) {
        const blob = indexed(['hash-object', '-w', '--stdin'], text);
        indexed(['update-index', '--add', '--cacheinfo', `100644,${blob},${path}`]);
      }
      const sha = git('commit-tree', indexed(['write-tree']), '-p', parentSha, '-m', message);
      git('update-ref', `refs/heads/${branch}`, sha);
      return sha;
    },

    openPull({ from: source = repo, branch, base = 'main', ...fields }) {
      const pull = repo.openIssue({ title: 'A pull request', ...fields });
      Object.assign(pull, { head: { source, branch, sha: null }, base, mergeCommit: null, queued: false });
      Object.assign(pull, { draft: Boolean(fields.draft), linked: fields.linked ?? [] });
      return repo.refresh(Object.assign(pull, { reviews: [], reviewComments: [], removals: [] }));
    },

    /** Someone else's pull request, from a branch of its own. */
    rival(body, files = { 'rival.txt': 'rival\n' }, fields = {}) {
      const branch = `rival-${nextNumber()}`;
      repo.push(branch, files);
      return repo.openPull({ branch, body, user: 'rival', ...fields });
    },

    /** An open pull request follows its branch, and GitHub keeps its head under refs/pull. */
    refresh(pull) {
      const { source, branch } = pull.head;
      const sha = pull.state === 'open' ? source.tip(branch) : null;
      if (sha && sha !== pull.head.sha) {
        git('fetch', '--quiet', source.dir, `+refs/heads/${branch}:refs/pull/${pull.number}/head`);
        pull.head.sha = git('rev-parse', `refs/pull/${pull.number}/head`);
        if (pull.queued) repo.dequeue(pull.number, 'manual');
      }
      return pull;
    },

    review(number, user, state, body = '') {
      items.get(number).reviews.push({ id: hub.nextId(), user, state, body });
    },

    /** Opens a review thread, or with `thread` replies in one. */
    reviewComment(number, user, body, { path = 'README.md', line = 1, thread } = {}) {
      const comment = { id: hub.nextId(), user, body, path, line, thread, resolved: false };
      items.get(number).reviewComments.push(comment);
      return comment;
    },

    /** The tree that merging would give; `null` where both sides changed one file, which is a conflict here. */
    mergedTree(pull) {
      const key = `${repo.tip(pull.base)} ${pull.head.sha}`;
      if (pull.tried?.key !== key) {
        const sides = key.split(' ');
        indexed(['read-tree', '--empty']);
        indexed(['read-tree', '-i', '-m', '--aggressive', git('merge-base', ...sides), ...sides]);
        pull.tried = { key, tree: indexed(['ls-files', '--unmerged']) ? null : indexed(['write-tree']) };
      }
      return pull.tried.tree;
    },

    mergeableState(pull) {
      if (pull.state !== 'open') return 'unknown';
      if (!repo.mergedTree(pull)) return 'dirty';
      const approvals = pull.reviews.filter(({ state }) => state === 'APPROVED').length;
      if (pull.draft) return 'draft';
      if (approvals < repo.settings.approvals) return 'blocked';
      const passed = ({ conclusion }) => ['success', 'neutral', 'skipped'].includes(conclusion);
      return (repo.checks.get(pull.head.sha) ?? []).every(passed) ? 'clean' : 'unstable';
    },

    /** Why the settings or the rules of main forbid a merge method, if they do. */
    forbids(method) {
      const { methods, rules, protection } = repo.settings;
      const has = (type) => rules.some((rule) => rule.type === type);
      const lists = [methods, ...rules.map(({ parameters }) => parameters?.allowed_merge_methods ?? methods)];
      if (lists.some((list) => !list.includes(method))) return `${method} merges are not allowed.`;
      if (method === 'merge' && (has('required_linear_history') || protection?.requiresLinearHistory))
        return 'This branch must have a linear history.';
      if (method === 'rebase' && (has('required_signatures') || protection?.requiresSignatures))
        return 'This branch requires signatures, and a rebase cannot be signed.';
      return null;
    },

    messagesOf: ({ base, head }) =>
      git('log', '--format=%B%x00', `${base}..${head.sha}`).split('\0').slice(0, -1),

    /** A rebase is played as a squash: what matters is that neither leaves the head an ancestor. */
    merge(number, method = repo.settings.methods[0], { title, body = '' } = {}) {
      const pull = repo.refresh(items.get(number));
      const parents = ['-p', repo.tip(pull.base), ...(method === 'merge' ? ['-p', pull.head.sha] : [])];
      const message = `${title ?? `${pull.title} (#${number})`}\n\n${body}`.trim();
      const commit = git('commit-tree', repo.mergedTree(pull), ...parents, '-m', message);
      git('update-ref', `refs/heads/${pull.base}`, commit);
      if (pull.queued) repo.dequeue(number, 'merged');
      Object.assign(pull, { state: 'closed', mergeCommit: commit, method });
      const words = `${pull.body}\n${message}\n${git('log', '--format=%B', `${commit}^..${pull.head.sha}`)}`;
      for (const [, closed] of pull.base === 'main' ? words.matchAll(/^(?:Closes|Fixes) #(\d+)/gm) : []) {
        repo.close(Number(closed));
      }
      for (const linked of pull.base === 'main' ? pull.linked : []) repo.close(linked);
      if (repo.settings.deleteBranches && pull.head.source === repo) git('branch', '-D', pull.head.branch);
      return commit;
    },

    dequeue(number, reason) {
      items.get(number).queued = false;
      items.get(number).removals.push(reason);
    },

    checksOf: (sha) => repo.checks.get(sha) ?? repo.settings.ci(sha),

    /** Unless they are set by hand, the checks that have logs are the jobs of one workflow. */
    workflowsOf(sha) {
      if (repo.workflows.has(sha)) return repo.workflows.get(sha);
      const jobs = repo.checksOf(sha).filter(({ log }) => log !== undefined);
      const worst = jobs.find(({ conclusion }) => conclusion !== 'success') ?? jobs[0];
      return worst ? [{ name: 'CI', conclusion: worst.conclusion }] : [];
    },
  };
  return repo;
}
