import type { SeenThread } from '../../../../src/core/delivery/inputs.ts';
import { misbehaves, type World } from '../world.ts';

export const REPOSITORY = 'owner/project';

export type Pull = {
  number: number;
  /** The unit's branch; `null` for someone else's pull request. */
  branch: string | null;
  /** Its head, for someone else's and for one that is merged. */
  sha: string;
  closes: number | null;
  state: 'open' | 'closed' | 'merged';
  commit: string | null;
  /** Required approvals are missing. */
  blocked: boolean;
  draft: boolean;
  threads: SeenThread[];
  /** The head with which it stands in the merge queue. */
  queued: string | null;
  removals: number;
};

export type Hub = ReturnType<typeof newHub>;

/** GitHub as it really is. Its branches are those of the model's git whose names begin with `origin/`. */
export const newHub = () => ({
  numbers: 0,
  /** Whether each is open. */
  issues: new Map<number, boolean>(),
  pulls: new Map<number, Pull>(),
  /** Whether CI passed, for each head on which it has ended. */
  ci: new Map<string, boolean>(),
  /** Our comments, by where they are and their key, and whether a maintainer has replied. */
  comments: new Map<string, { id: number; replied: boolean }>(),
  hasQueue: false,
  down: false,
});

export const remoteOf = (branch: string): string => `origin/${branch}`;

export const headOfPull = ({ git }: World, { branch, sha, state }: Pull): string =>
  (branch && state !== 'merged' && git.branches.get(remoteOf(branch))) || sha;

export const openPulls = ({ hub }: World): Pull[] =>
  [...hub.pulls.values()].filter(({ state }) => state === 'open');

export const openIssues = ({ hub }: World): number[] =>
  [...hub.issues].flatMap(([number, open]) => (open ? number : []));

export function openPull({ hub }: World, about: Pick<Pull, 'branch' | 'sha' | 'closes'>): Pull {
  const usual = { commit: null, blocked: false, draft: false, threads: [], queued: null, removals: 0 };
  const pull: Pull = { ...about, ...usual, number: ++hub.numbers, state: 'open' };
  hub.pulls.set(pull.number, pull);
  return pull;
}

export function mergePull(world: World, pull: Pull): void {
  const { git, hub, base } = world;
  const sha = headOfPull(world, pull);
  const commit = git.commit([git.branches.get(base) as string, sha]);
  git.branches.set(base, commit);
  Object.assign(pull, { state: 'merged', sha, commit, queued: null });
  if (pull.closes) hub.issues.set(pull.closes, false);
}

/** What GitHub does by itself: CI ends, and the merge queue moves. */
export function grind(world: World): void {
  const { git, hub } = world;
  for (const pull of openPulls(world)) {
    const head = headOfPull(world, pull);
    const base = git.branches.get(world.base) as string;
    if (!pull.branch || misbehaves(world, 2)) continue;
    if (!hub.ci.has(head)) hub.ci.set(head, git.isGreen(head) && !misbehaves(world, 0.3));
    if (!pull.queued || world.dice.chance(world.trouble > 0 ? 0.7 : 0)) continue;
    if (pull.queued === head && !git.conflict(base, head) && !misbehaves(world)) mergePull(world, pull);
    else leaveQueue(pull);
  }
}

export function leaveQueue(pull: Pull): void {
  if (pull.queued) pull.removals++;
  pull.queued = null;
}
