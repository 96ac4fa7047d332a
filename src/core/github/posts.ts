import type { CommandOf } from '../commands.ts';
import type { UnitInput } from '../delivery/inputs.ts';
import { modeOf } from '../delivery/modes.ts';
import type { Post } from '../delivery/records.ts';
import { pin } from '../pin.ts';
import { refused } from '../problem.ts';
import { raiseIncident } from '../rules/incidents.ts';
import { park } from '../rules/parks.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';

type Words = Omit<Post, 'key' | 'state' | 'at' | 'comment'> & { key?: string };

/** Anything for someone else's repository waits for a person's yes, unless the config gave it beforehand. */
export const waitsForYes = (run: Run): boolean => modeOf(run).guest && !run.policy.github.postWithoutAsking;

export function draft(step: Step, unit: Unit, words: Words, approved = false): Post {
  const waits = waitsForYes(step.run) && !approved;
  const key = words.key ?? `${words.kind}-${pin(words.text).slice(0, 8)}`;
  const post: Post = { ...words, key, state: waits ? 'draft' : 'due', at: step.now, comment: null };
  step.emit({ type: 'github/post-drafted', unit: unit.id, post });
  if (waits) step.log(unit.id, `drafted ${describePost(post)} · it waits for: panefleet post ${unit.id}`);
  return post;
}

export function decidePosts(step: Step, unit: Unit, { yes, key }: CommandOf<'post'>, by: string): void {
  const drafts = unit.github.posts.filter((post) => post.state === 'draft' && (!key || post.key === key));
  if (drafts.length === 0) {
    throw refused(`${unit.id} has no ${key ? 'such ' : ''}draft.\nTo see those that wait: panefleet drafts`);
  }
  for (const post of drafts) {
    step.emit({ type: 'github/post-decided', unit: unit.id, key: post.key, yes });
    step.log(unit.id, `${by} ${yes ? 'said yes to' : 'discarded'} ${describePost(post)}`);
    if (yes || post.kind !== 'pull') continue;
    step.emit({ type: 'github/post-withdrawn', unit: unit.id, key: post.key });
    park(step, unit, { class: 'out-of-scope', why: `${by} declined to open its pull request` });
  }
}

export function posted(step: Step, unit: Unit, { key, comment, url }: UnitInput<'github/posted'>): void {
  const post = unit.github.posts.find((each) => each.key === key);
  if (post?.state === 'posted') return;
  if (post) step.emit({ type: 'github/post-sent', unit: unit.id, key, comment });
  step.log(unit.id, `posted ${post ? describePost(post) : 'a comment'} · ${url}`);
}

/** It goes back to being a draft, for a person to try again or discard. */
export function notPosted(step: Step, unit: Unit, { key, why }: UnitInput<'github/not-posted'>): void {
  const post = unit.github.posts.find((each) => each.key === key);
  if (post?.state !== 'due') return;
  step.emit({ type: 'github/post-refused', unit: unit.id, key });
  raiseIncident(step, {
    unit: unit.id,
    cause: 'not-posted',
    of: key,
    text: `${describePost(post)} was not posted: ${why}`,
  });
}

/** For posts that have not gone out, and whose words no longer hold. */
export function withdrawPosts(step: Step, unit: Unit, stale: (post: Post) => boolean): void {
  for (const post of unit.github.posts.filter((each) => isUnsent(each) && stale(each))) {
    step.emit({ type: 'github/post-withdrawn', unit: unit.id, key: post.key });
    if (post.state === 'draft') step.log(unit.id, `withdrew the draft of ${describePost(post)}`);
  }
}

const isUnsent = ({ state }: Post): boolean => state === 'draft' || state === 'due';

export function describePost({ kind, repository, number }: Post): string {
  const names = {
    pull: `a pull request to ${repository}`,
    assist: `an assist comment on ${repository}#${number}`,
    reply: `a reply on ${repository}#${number}`,
    question: `a question on ${repository}#${number}`,
  };
  return names[kind];
}
