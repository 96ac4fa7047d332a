import type { Event } from '../../../src/core/events.ts';
import type { Input } from '../../../src/core/inputs.ts';
import type { Landing } from '../../../src/core/queue/events.ts';
import type { NewTask } from '../../../src/core/results.ts';
import type { Run } from '../../../src/core/state.ts';
import type { Pane, World } from '../model/world.ts';

/** What the checks hear of. Those in "-ing" come just before the deed. */
type Happenings = {
  /** The rules accepted an input. `run` is as the events left it. */
  decided: { input: Input; events: Event[]; run: Run };
  added: { unit: string; task: NewTask };
  began: { old: Run | undefined; run: Run };
  booted: Run;
  crashed: Run;
  spawning: Pane;
  /** A worker made its final report. */
  finished: Pane;
  killing: Pane;
  committed: { pane: Pane; sha: string };
  /** The branch here has followed that of a builder on another machine. */
  fetched: { pane: Pane; sha: string };
  salvaging: { host: string; marker: string; branch: string };
  /** Of this branch. */
  verifying: string;
  /** Git and the checks really passed this commit. */
  passed: { unit: string; sha: string };
  /** The checks really ran and passed, on the tree and under the config of this key. */
  ran: string;
  /** BASE moves over these merges at once; then each is heard of. */
  advancing: Landing;
  landing: Landing['merges'][number] & { onto: string };
  pushing: { unit: string; sha: string };
  /** A pull request. */
  opening: { unit: string; issue: number | null };
  /** GitHub is asked to merge a pull request, or to queue it. */
  merging: { unit: string; sha: string };
  posting: { unit: string; text: string };
  /** The worktree of this branch. */
  removing: string;
  /** This much time, awake. */
  passing: number;
  /** Nothing more happens without a person. */
  settled: Run;
};

export type Watch = { [What in keyof Happenings]?: (detail: Happenings[What]) => void };

export function witness<What extends keyof Happenings>(
  world: World,
  what: What,
  detail: Happenings[What],
): void {
  for (const watch of world.watches)
    (watch[what] as ((detail: Happenings[What]) => void) | undefined)?.(detail);
}

export class Broken extends Error {
  constructor(
    readonly promise: number,
    what: string,
  ) {
    super(`promise ${promise} is broken: ${what}`);
  }
}
