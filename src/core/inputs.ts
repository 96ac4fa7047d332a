import type { Command, CommandOf } from './commands.ts';
import type { GithubInput } from './github/inputs.ts';
import type { Report } from './reports.ts';
import type { Author, CheckLog, Evidence, PaneRef, Policy, Stall, Task, Unit } from './state.ts';
import type { Cap } from './words.ts';

/** The commands that the supervisor carries out itself, or first looks something up for. */
type Prepared = 'init' | 'import' | 'add' | 'edit' | 'wip' | 'send' | 'pick' | 'sync' | 'promote';

/** A person's command, as the rules take it. */
export type PreparedCommand =
  | Exclude<Command, { type: Prepared }>
  | (Pick<CommandOf<'add'>, 'type' | 'unit' | 'agent' | 'after'> & { task: NewTask })
  | { type: 'edit'; unit: string; task: Pick<NewTask, 'prompt' | 'title' | 'listed'> }
  | { type: 'sync'; sha: string };

/** `listed` are the criteria in the prompt's own list; `given` came beside it. */
export type NewTask = Omit<Task, 'criteria'> & { listed: string[]; given: string[] };

export type Verification =
  | { kind: 'passed'; evidence: Evidence }
  | { kind: 'failed'; findings: string[] }
  /** Nothing was shown either way, and no builder could mend that. */
  | { kind: 'inconclusive'; why: string }
  | { kind: 'moved'; head: string };

export type MergeTrial =
  | { kind: 'ready'; commit: string }
  | { kind: 'contained' }
  | { kind: 'checked-out'; path: string }
  | Extract<Verification, { kind: 'failed' | 'inconclusive' }>;

export type Landed =
  | { kind: 'landed' }
  | { kind: 'base-moved'; head: string | null }
  | { kind: 'checked-out'; path: string }
  | Extract<Verification, { kind: 'moved' | 'inconclusive' }>;

/** Something seen of one attempt. For one that is closed it changes nothing. */
export type AttemptInput = { attempt: string } & (
  | { type: 'start-chosen'; startSha: string; author: Author | null }
  | { type: 'worktree-made' }
  | { type: 'launched'; pane: PaneRef }
  | { type: 'launch-failed'; why: string }
  | { type: 'reported'; report: Exclude<Report, { kind: 'heartbeat' | 'checkpoint' }> }
  | { type: 'checkpointed'; checkpoint: Unit['checkpoint'] }
  | { type: 'stalled'; stall: Stall | null }
  | { type: 'told' }
  | { type: 'exited'; status: number | null; signal: string | null; lastLines: string[] }
  /** tmux no longer has the pane; `withServer` where the whole server went. */
  | { type: 'vanished'; withServer: boolean }
  /** `trouble` is why tmux could not confirm that the pane is gone. */
  | { type: 'closure'; survivors: number[]; trouble?: string }
);

export type Input =
  | { type: 'command'; command: PreparedCommand; by: string }
  | { type: 'tick' }
  | { type: 'slept'; ms: number }
  | { type: 'noted'; unit: string | null; text: string }
  | { type: 'incident'; unit: string | null; text: string }
  | { type: 'cap-read'; cap: Cap }
  | { type: 'cap-unreadable'; why: string }
  | { type: 'config-read'; policy: Policy; error: string | null }
  | { type: 'verified'; unit: string; sha: string; result: Verification; logs: CheckLog[] }
  | { type: 'base-checked'; checks: string; red: string | null }
  | {
      type: 'merge-tried';
      unit: string | null;
      sha: string;
      onto: string;
      result: MergeTrial;
      logs: CheckLog[];
    }
  | { type: 'landed'; result: Landed }
  | { type: 'base-released' }
  | { type: 'branch-moved'; unit: string; pinned: string; head: string }
  /** `lacks` are the merged units that BASE no longer contains. */
  | { type: 'base-moved'; expected: string; head: string; lacks: string[] }
  | { type: 'retired'; unit: string; kept: string | null }
  | AttemptInput
  | GithubInput;

export type InputOf<Type extends Input['type']> = Extract<Input, { type: Type }>;
