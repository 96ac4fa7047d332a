import { type Handlers, handle } from '../handlers.ts';
import { unitOf } from '../lookup.ts';
import type { Run } from '../state.ts';
import type { GithubEvent } from './events.ts';
import type { Post, Pull } from './records.ts';
import type { GithubRun, GithubUnit } from './state.ts';

type UnitEvent = Extract<GithubEvent, { unit: string }>;

export function evolveGithub(run: Run, event: GithubEvent): void {
  const { holder, changes } = effectOf(run, event);
  holder.github = { ...holder.github, ...changes };
}

/** GitHub is polled, and mostly says what it said before. */
export function isNews(run: Run, event: GithubEvent): boolean {
  const { holder, changes } = effectOf(run, event);
  const known: Record<string, unknown> = holder.github;
  return Object.entries(changes).some(
    ([name, value]) => JSON.stringify(known[name]) !== JSON.stringify(value),
  );
}

function effectOf(
  run: Run,
  event: GithubEvent,
): { holder: { github: Record<string, unknown> }; changes: object } {
  if (!('unit' in event)) return { holder: run, changes: handle(RUN_CHANGES, event) };
  const unit = run.dropped.get(event.unit) ?? unitOf(run, event.unit);
  return { holder: unit, changes: handle(UNIT_CHANGES, event, unit.github) };
}

const RUN_CHANGES: Handlers<Exclude<GithubEvent, UnitEvent>, [], Partial<GithubRun>> = {
  'github/api-chosen': ({ api }) => ({ api }),
  'github/upstream-found': ({ repository, template = null }) => ({ upstream: repository, template }),
  'github/watch-set': ({ labels }) => ({ watched: labels }),
  'github/tracker-chosen': ({ repository }) => ({ tracker: repository }),
  'github/tracker-carried': ({ api, tracker }) => ({ api, tracker }),
  'github/run-carried': ({ finished, frozen }) => ({ finished, frozen }),
  'github/counted': ({ census }) => ({ census }),
  'github/close-counted': ({ seq }) => ({ closedSeq: seq }),
  'github/frozen': ({ why }) => ({ frozen: why }),
  'github/unfrozen': () => ({ frozen: null }),
  'github/fault-seen': ({ fault }) => ({ fault }),
  'github/fault-ended': () => ({ fault: null }),
};

const UNIT_CHANGES: Handlers<UnitEvent, [GithubUnit], Partial<GithubUnit>> = {
  'github/unit-carried': ({ carried }) => carried,
  'github/issue-linked': ({ issue, stranger }) => ({ issue, stranger }),
  'github/issue-accepted': () => ({ stranger: null }),
  'github/issue-closed': ({ displaced }) => ({ issueClosed: true, rivals: [], displaced }),
  'github/issue-reopened': () => ({ issueClosed: false, displaced: null }),
  'github/question-asked': ({ key }) => ({ asked: key }),
  'github/question-dropped': () => ({ asked: null }),
  'github/rivals-seen': ({ rivals }) => ({ rivals }),
  'github/alternative-directed': ({ why }) => ({ directive: { why } }),
  'github/assist-asked': (_, { assist }) => ({ assistAsked: true, assist: assist?.done ? null : assist }),
  'github/assist-cancelled': () => ({ assistAsked: false }),
  'github/assist-began': ({ number, sha, from }, { rivals }) => ({
    rivals: rivals.map((rival) => (rival.number === number ? { ...rival, sha } : rival)),
    assist: { number, sha, from, done: false },
  }),
  'github/assist-ended': (_, { assist }) => ({
    assist: assist && { ...assist, done: true },
    assistAsked: false,
  }),
  'github/assist-outdated': () => ({ assist: null }),
  'github/pull-opened': ({ repository, number, url, sha, draft = false, worded = null }) => ({
    pull: { repository, number, url, state: 'open', pushed: sha, draft, worded, look: null, queue: null },
  }),
  'github/draft-set': ({ draft }, known) => ofPull(known, { draft }),
  'github/reworded': ({ worded }, known) => ofPull(known, { worded }),
  'github/pushed': ({ sha }, known) => ofPull(known, { pushed: sha }),
  'github/pushed-by-others': ({ sha }, { theirs }) => ({ theirs: [...new Set([...theirs, sha])] }),
  'github/looked': ({ look }, known) => ofPull(known, { state: 'open', look }),
  'github/look-outdated': (_, known) => ofPull(known, { look: null }),
  'github/flags-changed': ({ flags }) => ({ flags }),
  'github/threads-accepted': ({ ids }, { accepted }) => ({ accepted: [...accepted, ...ids] }),
  'github/threads-taken': ({ threads }, { taken }) => ({ taken: [...taken, ...threads] }),
  'github/threads-answered': () => ({ taken: [] }),
  'github/wait-began': ({ seq, since }) => ({ wait: { seq, since } }),
  'github/wait-ended': () => ({ wait: null }),
  'github/merge-asked': ({ sha }) => ({ mergeAsked: sha }),
  'github/merge-sent': ({ sha, commit }) => ({ sent: { sha, commit } }),
  'github/merge-lapsed': () => ({ mergeAsked: null }),
  'github/queue-joined': ({ removals }, known) => ofPull(known, { queue: { removals } }),
  'github/queue-left': (_, known) => ofPull(known, { queue: null }),
  'github/pull-ended': ({ merged }, known) =>
    ofPull(known, { state: merged ? 'merged' : 'closed', queue: null }),
  'github/post-drafted': ({ post }, known) => ({ posts: [...without(known, post.key), post] }),
  'github/post-decided': ({ key, yes }, known) => ofPost(known, key, { state: yes ? 'due' : 'discarded' }),
  'github/post-sent': ({ key, comment }, known) => ofPost(known, key, { state: 'posted', comment }),
  'github/post-refused': ({ key }, known) => ofPost(known, key, { state: 'draft' }),
  'github/post-withdrawn': ({ key }, known) => ({ posts: without(known, key) }),
};

const ofPull = ({ pull }: GithubUnit, changes: Partial<Pull>) => ({ pull: pull && { ...pull, ...changes } });

const without = ({ posts }: GithubUnit, key: string): Post[] => posts.filter((post) => post.key !== key);

const ofPost = (known: GithubUnit, key: string, changes: Partial<Post>) => ({
  posts: without(known, key).concat(
    known.posts.flatMap((post) => (post.key === key ? { ...post, ...changes } : [])),
  ),
});
