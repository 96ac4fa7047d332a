import type { Post, Pull } from '../core/delivery/records.ts';
import type { GithubRun, GithubUnit } from '../core/delivery/state.ts';
import { unitOf } from '../core/lookup.ts';
import type { Landing } from '../core/queue/events.ts';
import type { Breach, Park } from '../core/records.ts';
import type { Run } from '../core/state.ts';

type OldRun = Omit<GithubRun, 'closedSeq'> & { closedTurn: number };
type OldUnit = Omit<GithubUnit, 'wait'> & { wait: { turn: number; since: number } | null };
type Holds = { kind: 'merges'; baseSha: string } | { kind: 'starts' } | { kind: 'agent'; agent: string };

/** The events of format 1 that format 2 has in another form. */
export type OldEvent =
  | { type: 'slept'; ms: number }
  | { type: 'base-checked-out'; path: string | null }
  | { type: 'landing-set'; landing: (Landing['merges'][number] & { onto: string }) | null }
  | { type: 'sync-ended'; ok: boolean; text: string }
  | { type: 'incident'; incident: { unit: string | null; text: string; holds?: Holds } }
  | { type: 'unit/worktree-set'; unit: string; worktree: string; kept: string | null }
  | { type: 'unit/merged'; unit: string; commit: string | null }
  | { type: 'unit/parked'; unit: string; park: Park }
  | { type: 'github/run-set'; fields: Partial<OldRun> }
  | { type: 'github/unit-set'; unit: string; fields: Partial<OldUnit> }
  | { type: 'github/post-set'; unit: string; key: string; post: Post | null };

/**
 * An event of format 1 as format 2 has it, yet to be parsed. One always becomes one, since incidents and
 * queues are numbered by counting events. Format 1 told some things by their words alone, so those are read here.
 */
// biome-ignore format: a line for each event
export function fromFormat1(old: OldEvent, run: Run): object {
  switch (old.type) {
    case 'slept': return { type: 'clock-jumped', ms: old.ms };
    case 'base-checked-out': return old.path ? old : { type: 'base-released' };
    case 'landing-set': return old.landing ? { type: 'queue/landing-began', landing: landingOf(old.landing) } : { type: 'queue/landing-ended' };
    case 'sync-ended': return { type: old.type, result: { kind: old.ok ? 'done' : 'failed', text: old.text } };
    case 'incident': return { type: old.type, incident: { unit: old.incident.unit, text: old.incident.text, ...causeOf(old.incident, run) } };
    case 'unit/worktree-set':
      if (old.kept) return { type: 'unit/worktree-kept', unit: old.unit, kept: { why: old.kept, failed: old.kept.startsWith('its removal failed') } };
      return { type: `unit/worktree-${old.worktree === 'present' ? 'made' : old.worktree}`, unit: old.unit };
    case 'unit/merged': return old.commit ? old : { type: 'unit/merge-lost', unit: old.unit };
    case 'unit/parked': return old.park.why.startsWith('the same error twice running: ') ? { ...old, park: { ...old.park, repeated: true } } : old;
    case 'github/run-set': return named(runEvent(old.fields));
    case 'github/unit-set': return named(unitEvent(old.fields, githubOf(run, old.unit)), old.unit);
    case 'github/post-set': return named(postEvent(old, githubOf(run, old.unit)), old.unit);
    default: return old satisfies never;
  }
}

const landingOf = ({ onto, ...merge }: { onto: string }) => ({ onto, merges: [merge] });

type Named = [name: string, fields?: object];

const named = ([name, fields]: Named, unit?: string) => ({
  type: `github/${name}`,
  ...(unit && { unit }),
  ...fields,
});

const githubOf = (run: Run, unit: string): GithubUnit => (run.dropped.get(unit) ?? unitOf(run, unit)).github;

function causeOf({ text, holds }: { text: string; holds?: Holds }, run: Run): Pick<Breach, 'cause' | 'of'> {
  if (holds?.kind === 'merges') return { cause: 'base-moved', of: holds.baseSha };
  if (holds?.kind === 'agent') return { cause: 'agent-paused', of: holds.agent };
  if (holds) return { cause: 'base-red', of: run.baseSha };
  const stuck = /^the closure of (\S+) cannot be verified/.exec(text)?.[1];
  if (stuck) return { cause: 'stuck', of: stuck };
  return { cause: text.startsWith('a rival for work in flight') ? 'rival' : 'other', of: String(run.seq) };
}

function runEvent(set: Partial<OldRun>): Named {
  if ('finished' in set) return ['run-carried', set];
  if ('api' in set) return ['tracker' in set ? 'tracker-carried' : 'api-chosen', set];
  if ('tracker' in set) return ['tracker-chosen', { repository: set.tracker }];
  if ('upstream' in set) return ['upstream-found', { repository: set.upstream }];
  if ('census' in set) return ['counted', set];
  if ('closedTurn' in set) return ['close-counted', { seq: set.closedTurn }];
  if ('frozen' in set) return set.frozen ? ['frozen', { why: set.frozen }] : ['unfrozen'];
  return set.fault === null ? ['fault-ended'] : ['fault-seen', set];
}

function unitEvent(set: Partial<OldUnit>, known: GithubUnit): Named {
  const { wait, taken, assistAsked, mergeAsked, ...carried } = set;
  if ('posts' in set) return ['unit-carried', { carried }];
  if ('issue' in set) return ['issue-linked', set];
  if ('stranger' in set) return ['issue-accepted'];
  if ('issueClosed' in set)
    return set.issueClosed ? ['issue-closed', { displaced: set.displaced }] : ['issue-reopened'];
  if ('asked' in set) return set.asked ? ['question-asked', { key: set.asked }] : ['question-dropped'];
  if (assistAsked !== undefined)
    return [assistAsked ? 'assist-asked' : set.assist ? 'assist-ended' : 'assist-cancelled'];
  if ('assist' in set)
    return set.assist
      ? ['assist-began', { number: set.assist.number, sha: set.assist.sha, from: set.assist.from }]
      : ['assist-outdated'];
  if ('rivals' in set) return ['rivals-seen', set];
  if (set.directive) return ['alternative-directed', set.directive];
  if (set.pull) return pullEvent(set.pull, known.pull);
  if (set.theirs) return ['pushed-by-others', { sha: set.theirs.at(-1) }];
  if (set.accepted) return ['threads-accepted', { ids: set.accepted.slice(known.accepted.length) }];
  if (taken)
    return taken.length > 0
      ? ['threads-taken', { threads: taken.slice(known.taken.length) }]
      : ['threads-answered'];
  if (wait !== undefined)
    return wait ? ['wait-began', { seq: wait.turn, since: wait.since }] : ['wait-ended'];
  if (mergeAsked !== undefined) return mergeAsked ? ['merge-asked', { sha: mergeAsked }] : ['merge-lapsed'];
  return ['flags-changed', set];
}

function pullEvent(
  { repository, number, url, state, pushed: sha, look, queue }: Pull,
  known: Pull | null,
): Named {
  if (!known) return ['pull-opened', { repository, number, url, sha }];
  if (sha !== known.pushed) return ['pushed', { sha }];
  if (state !== known.state && state !== 'open') return ['pull-ended', { merged: state === 'merged' }];
  if (!queue !== !known.queue) return queue ? ['queue-joined', queue] : ['queue-left'];
  return look ? ['looked', { look }] : ['look-outdated'];
}

function postEvent({ key, post }: { key: string; post: Post | null }, { posts }: GithubUnit): Named {
  if (!post) return ['post-withdrawn', { key }];
  if (!posts.some((known) => known.key === key && known.at === post.at && known.text === post.text))
    return ['post-drafted', { post }];
  if (post.state === 'posted') return ['post-sent', { key, comment: post.comment }];
  return post.state === 'draft'
    ? ['post-refused', { key }]
    : ['post-decided', { key, yes: post.state === 'due' }];
}
