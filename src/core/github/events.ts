import { unitOf } from '../lookup.ts';
import type { Run, Unit } from '../state.ts';
import type { Step } from '../step.ts';
import type { GithubRun, GithubUnit, Post, Pull } from './state.ts';

export type GithubEvent =
  | { type: 'github/run-set'; fields: Partial<GithubRun> }
  | { type: 'github/unit-set'; unit: string; fields: Partial<GithubUnit> }
  /** Adds a post, replaces the one of that key, or with `null` withdraws it. */
  | { type: 'github/post-set'; unit: string; key: string; post: Post | null };

export function evolveGithub(run: Run, event: GithubEvent): void {
  if (event.type === 'github/run-set') {
    run.github = { ...run.github, ...event.fields };
    return;
  }
  const unit = run.dropped.get(event.unit) ?? unitOf(run, event.unit);
  const others = (key: string) => unit.github.posts.filter((post) => post.key !== key);
  const fields =
    event.type === 'github/unit-set' ? event.fields : { posts: others(event.key).concat(event.post ?? []) };
  unit.github = { ...unit.github, ...fields };
}

// GitHub is polled, and mostly says what it said before: these emit only what is a change.

export function setRun(step: Step, fields: Partial<GithubRun>): boolean {
  const changes = differ(step.run.github, fields);
  if (changes) step.emit({ type: 'github/run-set', fields });
  return changes;
}

export function setUnit(step: Step, unit: Unit, fields: Partial<GithubUnit>): boolean {
  const changes = differ(unit.github, fields);
  if (changes) step.emit({ type: 'github/unit-set', unit: unit.id, fields });
  return changes;
}

export function setPull(step: Step, unit: Unit, fields: Partial<Pull>): boolean {
  const { pull } = unit.github;
  return pull !== null && setUnit(step, unit, { pull: { ...pull, ...fields } });
}

const differ = <Known extends object>(known: Known, fields: Partial<Known>): boolean =>
  Object.entries(fields).some(
    ([name, value]) => JSON.stringify(known[name as keyof Known]) !== JSON.stringify(value),
  );
