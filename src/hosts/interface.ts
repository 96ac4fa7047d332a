import { Problem } from '../core/problem.ts';
import type { FleetPaths } from '../storage/paths.ts';
import type { Workplace, WorktreeRef } from '../workplace/interface.ts';
import type { Owner } from '../workplace/places.ts';
import type { Reach } from './reach.ts';
import type { Visits } from './visits/visit.ts';

/** The link is down, or broke before the answer came. The host may or may not have done what was asked. */
export class Unreachable extends Problem {
  constructor(
    readonly host: string,
    readonly why: string,
  ) {
    super(1, `the host ${host} is unreachable: ${why}`);
  }
}

/** What a host says of itself. `root` is the fleet's repository there, and `program` with `visit` receives a person. */
export type HostFacts = {
  /** One for the fleet's folder, which outlasts a reboot, and one for the running system, which outlasts the folder. */
  marks: string[];
  /** As `linux-x64`. */
  platform: string;
  versions: { node: string; git: string; tmux: string };
  root: string;
  /** The folder of the worktrees: each is at `HOME/UNIT` in it. */
  checkouts: string;
  program: string[];
};

/** It is `connecting` only until the first try has ended. From then on it tries again by itself while it is `down`. */
export type LinkState = { is: 'connecting' } | ({ is: 'up' } & HostFacts) | { is: 'down'; why: string };

export type RemoteOptions = {
  paths: FleetPaths;
  /** The host's name, for messages. With the repository, it also names the fleet's folder there. */
  name: string;
  reach: Reach;
  /** Whether the person's variables and the `copy` files may go there. */
  secrets: boolean;
  owner: Owner;
  /** Throws if what has answered is not to be taken for the host. The link is then down, and tries again. */
  admit?(facts: HostFacts): void;
  /** Hears of each change. After `up`, `adopt` says what became of launches that the break cut off. */
  onLink(state: LinkState): void;
  /** The folder of the bundles to install, if not this program's own. */
  bundles?: string;
};

/**
 * The workplace of another machine. Calls wait while it is `connecting`, and throw `Unreachable` while it is `down`.
 * A break calls off whatever call was under way there. What is observed, and the screens, go on by themselves after it.
 *
 * `checkout`, `check`, `fastForward` and `retire` send the commits that they name, and a report's commit is fetched before its
 * listener hears of it. `Ran.log` and transcripts lie on this machine. `Made.path` lies on the host.
 */
export type RemoteWorkplace = Workplace & {
  link(): LinkState;
  visits: Visits;
  /** Gives the host the commits that it lacks. It costs nothing if it has them all. */
  send(shas: string[]): Promise<void>;
  /** Brings a commit into the user's repository, and moves no ref. */
  fetch(sha: string): Promise<void>;
  /** The commit of a branch there, fetched. */
  tip(branch: string): Promise<string | null>;
  /** A commit, fetched, with all that a closed pane left in its worktree, committed or not. `null` with no branch there. */
  salvage(worktree: WorktreeRef): Promise<string | null>;
  /** Gives a new worktree the uncommitted files of such a commit. */
  putBack(worktree: WorktreeRef, sha: string): Promise<void>;
  /** Removes a worktree and its branch there, whatever they hold. */
  abandon(worktree: WorktreeRef): Promise<void>;
  /** Lets go for good. Panes work on, unless it is told to `stop`: that ends all that runs there, if the link is up. */
  disconnect(options?: { stop?: boolean }): Promise<void>;
};
